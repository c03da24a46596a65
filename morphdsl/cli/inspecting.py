"""`explain`, `score` and `diff`."""

from pathlib import Path

import click

from morphdsl.cli.console import PATH, figure, pair_list, print_json, print_table, say
from morphdsl.cli.options import vocabulary_options


@click.command()
@click.argument("name", metavar="RULES")
@click.argument("word")
@click.argument("other", metavar="[WORD]", required=False)
@vocabulary_options
def explain(
    name: str,
    word: str,
    other: str | None,
    vocab: Path | None,
    key_pattern: str | None,
    as_json: bool,
) -> None:
    """Show a word's paradigm, or why two words are linked or not."""
    from morphdsl import explain_pair, explain_word, load_rules, load_word_list

    rules = load_rules(name)
    keys = load_word_list(rules.language, vocab).words
    if other is not None:
        pair = explain_pair(rules, word, other, keys, key_pattern=key_pattern)
        if as_json:
            return print_json(pair)
        say(f"{pair.words[0]} and {pair.words[1]}: {pair.relation or 'not linked'}")
        for step in pair.steps:
            say(f"  {step.text}" + (f"  ({step.place})" if step.place else ""))
        return None
    found = explain_word(rules, word, keys, key_pattern=key_pattern)
    if as_json:
        return print_json(found)
    if not found.known:
        say(f"The vocabulary lacks {found.word}. If it had it:")
    if not found.forms:
        return say(f"No rule links {found.word}. Add a second word to see what stops the pair.")
    return print_table(
        ["form", "in vocabulary", f"link with {found.word}", "rule", "at"],
        (
            [
                form.form,
                "yes" if form.known else "no",
                form.relation or ("none" if form.known and form.form != found.word else ""),
                form.rule,
                form.place,
            ]
            for form in found.forms
        ),
    )


@click.command()
@click.argument("name", metavar="RULES")
@click.option("--gold", type=PATH, metavar="FILE", required=True, help="CoNLL-U or UniMorph.")
@click.option(
    "--top", type=click.IntRange(0), default=10, show_default=True, help="Mistakes to list."
)
@vocabulary_options
def score(
    name: str, gold: Path, top: int, vocab: Path | None, key_pattern: str | None, as_json: bool
) -> None:
    """Measure the attract pairs against a treebank or an inflection table."""
    from morphdsl import load_rules, load_word_list, read_gold, score_rules

    rules = load_rules(name)
    keys = load_word_list(rules.language, vocab).words
    result = score_rules(rules, read_gold(gold), keys, key_pattern=key_pattern, most=top)
    if as_json:
        print_json(result)
        return
    print_table(
        ["rule", "pairs judged", "precision", "recall", "F1"],
        (
            [
                row.name,
                f"{row.pairs:,}",
                *(figure(x if row.pairs else None) for x in (row.precision, row.recall, row.f1)),
            ]
            for row in (*result.rules, result.overall, result.snowball)
            if row
        ),
    )
    say(f"\nRecall is over {result.gold_pairs:,} pairs of a lemma and a form in the vocabulary.")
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
def diff(
    old: str, new: str, examples: int, vocab: Path | None, key_pattern: str | None, as_json: bool
) -> None:
    """Show the pairs that are gained and lost between two rule files."""
    from morphdsl import diff_rules, load_rules, load_word_list

    before, after = load_rules(old), load_rules(new)
    keys = load_word_list(after.language, vocab).words
    result = diff_rules(before, after, keys, key_pattern=key_pattern, examples=examples)
    rows = [
        [entry.rule, entry.relation, f"{sign}{entry.pairs:,}", pair_list(entry.examples)]
        for sign, entries in (("+", result.gained), ("-", result.lost))
        for entry in entries
    ]
    if as_json:
        print_json(result)
    elif rows:
        print_table(["rule", "kind", "pairs", "examples"], rows)
    else:
        say("The two files make the same pairs.")
