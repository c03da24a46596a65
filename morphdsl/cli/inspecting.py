"""The commands `score` and `diff`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from morphdsl.cli.console import PATH, figure, json_option, pair_list, print_json, print_table, say
from morphdsl.cli.options import vocabulary_options

if TYPE_CHECKING:
    from morphdsl.workbench.key_source import KeySource


@click.command()
@click.argument("name", metavar="RULES")
@click.option(
    "--gold",
    type=PATH,
    metavar="FILE",
    required=True,
    multiple=True,
    help="CoNLL-U or UniMorph. Repeat it to use several files.",
)
@click.option("--gold-vocab", is_flag=True, help="Use the gold files' words as the vocabulary.")
@click.option(
    "--top", type=click.IntRange(0), default=10, show_default=True, help="Mistakes to list."
)
@vocabulary_options
@json_option
def score(
    name: str,
    gold: tuple[Path, ...],
    gold_vocab: bool,
    top: int,
    source: "KeySource",
    as_json: bool,
) -> None:
    """Measure the attract pairs against a treebank or an inflection table."""
    from morphdsl import load_rules, score_rules
    from morphdsl.files.gold import read_all_forms

    if gold_vocab and (source.path or source.pattern):
        raise click.UsageError("--gold-vocab takes the place of --vocab and --key-pattern")
    if source.path in gold:
        raise click.UsageError("to use a gold file's words, give --gold-vocab in place of --vocab")
    rules = load_rules(name)
    keys = None if gold_vocab else source.load(rules.language)[0]
    forms = [form for path in gold for form in read_all_forms(path)]
    result = score_rules(rules, forms, keys, most=top)
    if as_json:
        print_json(result)
        return
    rows = []
    for row in (*result.rules, result.overall, result.snowball):
        if row is not None:
            figures = [
                figure(x if row.pairs else None) for x in (row.precision, row.recall, row.f1)
            ]
            rows.append([row.name, f"{row.pairs:,}", *figures])
    print_table(["rule", "pairs judged", "precision", "recall", "F1"], rows)
    say(f"\nRecall is over {result.gold_pairs:,} pairs of a lemma and a form in the vocabulary.")
    if result.left_out:
        say(f"Gold pairs left out: {sum(result.left_out.values()):,}")
        for reason, count in result.left_out.items():
            say(f"  {count:,} {reason}")
    if result.wrong:
        say()
        print_table(
            ["commonest wrong pairs", "rule", "pairs", "examples"],
            ([c.change, c.rule or "", f"{c.count:,}", pair_list(c.examples)] for c in result.wrong),
        )
    if result.missing:
        say()
        print_table(
            ["commonest missing changes", "pairs", "examples"],
            ([c.change, f"{c.count:,}", pair_list(c.examples)] for c in result.missing),
        )


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--examples", type=click.IntRange(1), default=5, show_default=True, help="Pairs for each rule."
)
@vocabulary_options
@json_option
def diff(old: str, new: str, examples: int, source: "KeySource", as_json: bool) -> None:
    """Show the pairs that are gained and lost between two rule files."""
    from morphdsl import diff_rules, load_rules

    before, after = load_rules(old), load_rules(new)
    keys, _ = source.load(after.language)
    result = diff_rules(before, after, keys, examples=examples)
    rows = []
    for sign, entries in (("+", result.gained), ("-", result.lost)):
        for entry in entries:
            change = f"{sign}{entry.pairs:,}"
            rows.append([entry.rule, entry.relation, change, pair_list(entry.examples)])
    if as_json:
        print_json(result)
    elif rows:
        print_table(["rule", "kind", "pairs", "examples"], rows)
    else:
        say("The two files make the same pairs.")
