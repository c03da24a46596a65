"""The command `explain`."""

from typing import TYPE_CHECKING

import click

from morphdsl.cli.console import json_option, print_json, print_table, say
from morphdsl.cli.options import vocabulary_options

if TYPE_CHECKING:
    from morphdsl.workbench.explain import PairExplanation, WordExplanation
    from morphdsl.workbench.key_source import KeySource


@click.command()
@click.argument("name", metavar="RULES")
@click.argument("word")
@click.argument("other", metavar="[WORD]", required=False)
@vocabulary_options
@json_option
def explain(name: str, word: str, other: str | None, source: "KeySource", as_json: bool) -> None:
    """Show a word's paradigm, or why two words are linked or not."""
    from morphdsl import explain_pair, explain_word, load_rules

    rules = load_rules(name)
    keys, _ = source.load(rules.language)
    if other is None:
        show_word = print_json if as_json else _print_word
        show_word(explain_word(rules, word, keys))
    else:
        show_pair = print_json if as_json else _print_pair
        show_pair(explain_pair(rules, word, other, keys))


def _print_pair(pair: "PairExplanation") -> None:
    say(f"{pair.words[0]} and {pair.words[1]}: {pair.relation or 'not linked'}")
    for step in pair.steps:
        say(f"  {step.text}  ({step.place})" if step.place else f"  {step.text}")


def _print_word(found: "WordExplanation") -> None:
    if found.limit:
        say(f"{found.limit}.")
    if not found.known:
        say(f"The vocabulary lacks {found.word}. If it had it:")
    if not found.forms:
        say(f"No rule links {found.word}. Add a second word to see what stops the pair.")
        return
    rows = []
    for form in found.forms:
        could_be_linked = form.known and form.form != found.word
        link = form.relation or ("none" if could_be_linked else "")
        rows.append([form.form, "yes" if form.known else "no", link, form.rule, form.place])
    print_table(["form", "in vocabulary", f"link with {found.word}", "rule", "at"], rows)
