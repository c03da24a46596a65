"""The commands `explain` and `lemmas`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from morphdsl.cli.console import (
    PATH,
    force_option,
    json_option,
    plain,
    print_json,
    say,
)
from morphdsl.cli.options import vocabulary_options
from morphdsl.errors import MorphError, counted

if TYPE_CHECKING:
    from morphdsl.workbench.explain import PairExplanation
    from morphdsl.workbench.key_source import KeySource


@click.command()
@click.argument("name", metavar="RULES")
@click.argument("word")
@click.argument("other", metavar="[WORD]", required=False)
@click.option("--all", "show_all", is_flag=True, help="Do not cut a large paradigm short.")
@vocabulary_options
@json_option
def explain(
    name: str, word: str, other: str | None, show_all: bool, source: "KeySource", as_json: bool
) -> None:
    """Show a word's lemma and paradigm, or why two words are linked or not."""
    from morphdsl import explain_pair, explain_word, load_rules
    from morphdsl.cli.word_pages import word_lines

    rules = load_rules(name)
    keys, _ = source.load(rules.language)
    if other is not None:
        show_pair = print_json if as_json else _print_pair
        show_pair(explain_pair(rules, word, other, keys))
    elif as_json:
        print_json(explain_word(rules, word, keys))
    else:
        say("\n".join(word_lines(explain_word(rules, word, keys), show_all)))


@click.command()
@click.argument("name", metavar="RULES")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="[default: standard output]")
@force_option
@vocabulary_options
@json_option
def lemmas(name: str, output: Path | None, force: bool, source: "KeySource", as_json: bool) -> None:
    """List each form with its lemma, labels and rule, the likeliest lemma first."""
    from morphdsl import list_lemmas, load_rules
    from morphdsl.files import check_output, write_text
    from morphdsl.workbench import lemmas as lists

    rules = load_rules(name)
    if output:
        inputs = [*rules.files, source.path] if source.path else rules.files
        check_output(output, lists.LEMMA_LIST, inputs, force=force)
    keys, vocabulary = source.load(rules.language)
    rows = list_lemmas(rules, keys)
    if not rows:
        hint = keys.pattern_hint(rules.language) or "Are they in the same language?"
        raise MorphError(f"{name} gives no word of {vocabulary} a lemma. {hint}")
    text = lists.as_json(rows) if as_json else lists.as_table(rows)
    if output:
        write_text(output, text)
        say(f"Wrote {counted(len(rows), 'reading')} of the words of {vocabulary} to {output}.")
    else:
        click.echo(plain(text), nl=False)


def _print_pair(pair: "PairExplanation") -> None:
    say(f"{pair.words[0]} and {pair.words[1]}: {pair.relation or 'not linked'}")
    for step in pair.steps:
        say(f"  {step.text}  ({step.place})" if step.place else f"  {step.text}")
