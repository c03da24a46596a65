"""The commands `score` and `diff`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from morphdsl.cli.console import PATH, figure, json_option, pair_list, print_json, print_table, say
from morphdsl.cli.options import vocabulary_options
from morphdsl.errors import counted

if TYPE_CHECKING:
    from morphdsl.files.gold import Inflection
    from morphdsl.keys import Keys
    from morphdsl.language.model import RuleSet
    from morphdsl.workbench.diff import GoldDifference
    from morphdsl.workbench.gold_index import Accuracy
    from morphdsl.workbench.key_source import KeySource
    from morphdsl.workbench.mistakes import Missing
    from morphdsl.workbench.score import Score

_CAUSES = {
    "no rule": "with no rule",
    "condition": "stopped by a condition",
    "exception": "stopped by an exception",
    "never": "stopped by a `never` line",
    "repel": "stopped by a repel rule",
    "missing head": "whose rule starts from a word that the vocabulary lacks",
    "case or tag": "whose keys differ in their capitals or their tag",
}

_gold_vocab_option = click.option(
    "--gold-vocab", is_flag=True, help="Use the gold files' words as the vocabulary."
)


def _gold_option(required: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--gold",
        type=PATH,
        metavar="FILE",
        required=required,
        multiple=True,
        help="CoNLL-U or UniMorph. Repeat it to use several files.",
    )


@click.command()
@click.argument("name", metavar="RULES")
@_gold_option(required=True)
@_gold_vocab_option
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

    _check_gold_options(gold, gold_vocab, source)
    rules = load_rules(name)
    forms, keys = _gold_and_keys(gold, gold_vocab, source, rules)
    result = score_rules(rules, forms, keys, most=top)
    if as_json:
        print_json(result)
        return
    _print_accuracies(result)
    _print_coverage(result, rules.language)
    if result.wrong:
        say()
        print_table(
            ["commonest wrong pairs", "rule", "pairs", "examples"],
            ([c.change, c.rule or "", f"{c.count:,}", pair_list(c.examples)] for c in result.wrong),
        )
    if result.why_missing:
        _print_missing(result.why_missing, rules.name)


@click.command()
@click.argument("old")
@click.argument("new")
@_gold_option(required=False)
@_gold_vocab_option
@click.option(
    "--examples", type=click.IntRange(1), default=5, show_default=True, help="Pairs for each rule."
)
@vocabulary_options
@json_option
def diff(
    old: str,
    new: str,
    gold: tuple[Path, ...],
    gold_vocab: bool,
    examples: int,
    source: "KeySource",
    as_json: bool,
) -> None:
    """Show the pairs that an edit gains and loses. With --gold, say whether it helped."""
    from morphdsl import diff_rules, load_rules

    _check_gold_options(gold, gold_vocab, source)
    before, after = load_rules(old), load_rules(new)
    forms, keys = _gold_and_keys(gold, gold_vocab, source, after)
    result = diff_rules(before, after, keys, examples=examples, gold=forms if gold else None)
    if as_json:
        print_json(result)
        return
    rows = []
    for sign, entries in (("+", result.gained), ("-", result.lost)):
        for entry in entries:
            change = f"{sign}{entry.pairs:,}"
            rows.append([entry.rule, entry.relation, change, pair_list(entry.examples)])
    if rows:
        print_table(["rule", "kind", "pairs", "examples"], rows)
    else:
        say("The two files make the same pairs.")
    if result.gold:
        _print_judgement(result.gold)


def _check_gold_options(gold: tuple[Path, ...], gold_vocab: bool, source: "KeySource") -> None:
    if gold_vocab and not gold:
        raise click.UsageError("--gold-vocab needs --gold FILE")
    if gold_vocab and (source.path or source.pattern):
        raise click.UsageError("--gold-vocab takes the place of --vocab and --key-pattern")
    if source.path in gold:
        raise click.UsageError("to use a gold file's words, give --gold-vocab in place of --vocab")


def _gold_and_keys(
    gold: tuple[Path, ...], gold_vocab: bool, source: "KeySource", rules: "RuleSet"
) -> tuple[list["Inflection"], "Keys"]:
    from morphdsl.files.gold import read_all_forms
    from morphdsl.keys import Keys
    from morphdsl.workbench.gold_index import gold_words

    forms = [form for path in gold for form in read_all_forms(path)]
    if gold_vocab:
        return forms, Keys(gold_words(forms, rules.spelling))
    return forms, source.load(rules.language)[0]


def _cells(row: "Accuracy") -> list[str]:
    figures = [figure(x if row.pairs else None) for x in (row.precision, row.recall, row.f1)]
    return [row.name, f"{row.pairs:,}", *figures]


def _print_accuracies(result: "Score") -> None:
    rows = []
    for rule in result.rules:
        alone = [f"{rule.alone.right:,}", f"{rule.alone.wrong:,}", figure(rule.alone.recall)]
        rows.append([*_cells(rule), *alone])
    rows += [[*_cells(row), "", "", ""] for row in (result.overall, result.snowball) if row]
    alone = ["alone: right", "wrong", "recall"]
    print_table(["rule", "pairs judged", "precision", "recall", "F1", *alone], rows)
    say('\n"Alone" is what no other rule links, and so what would go without the rule.')


def _print_coverage(result: "Score", language: str) -> None:
    say(f"Recall is over {result.gold_pairs:,} pairs of a lemma and a form in the vocabulary.")
    common = result.common
    if common is None:
        say(f"There is no recall among common words: wordfreq has no frequencies for `{language}`.")
    elif not common.gold_pairs:
        say(f"None of them has both words among the {common.words:,} commonest.")
    else:
        say(
            f"Among the {common.words:,} commonest words it is "
            f"{figure(result.overall.common_recall)}, over {counted(common.gold_pairs, 'pair')}."
        )
        if common.examples:
            say(f"  {common.missing:,} missing, such as {pair_list(common.examples)}")
    if result.left_out:
        say(f"Gold pairs left out: {sum(result.left_out.values()):,}")
        for reason, count in result.left_out.items():
            say(f"  {count:,} {reason}")


def _print_missing(missing: "Missing", file: str) -> None:
    if missing.counts:
        say(f"\nGold pairs missing: {sum(missing.counts.values()):,}")
    for cause, count in missing.counts.items():
        say(f"  {count:,} {_CAUSES[cause]}")
    if missing.no_rule:
        say()
        print_table(
            ["missing, with no rule", "pairs", "examples"],
            ([c.change, f"{c.count:,}", pair_list(c.examples)] for c in missing.no_rule),
        )
    rows = []
    for stop in missing.stopped:
        place = f"line {stop.line}" if stop.file == file else f"{stop.file}:{stop.line}"
        text = (
            "the word left of the arrow is lacking" if stop.cause == "missing head" else stop.text
        )
        rows.append([f"{place}: {text}", stop.rule, f"{stop.count:,}", pair_list(stop.examples)])
    if rows:
        say()
        print_table(["missing, stopped by", "rule", "pairs", "examples"], rows)
    if missing.other_case:
        say(f"\nMissing, with unlike capitals or tags: {pair_list(missing.other_case)}")


def _print_judgement(gold: "GoldDifference") -> None:
    say()
    print_table(
        ["on the gold", "pairs judged", "precision", "recall", "F1", "recall, common words"],
        ([*_cells(row), figure(row.common_recall)] for row in (gold.before, gold.after)),
    )
    changes = {
        "right, gained": gold.right_gained,
        "wrong, gained": gold.wrong_gained,
        "right, lost": gold.right_lost,
        "wrong, lost": gold.wrong_lost,
    }
    is_changed = any(pairs.count for pairs in changes.values())
    if is_changed:
        say()
        print_table(
            ["judged pairs", "pairs", "examples"],
            ([name, f"{p.count:,}", pair_list(p.examples)] for name, p in changes.items()),
        )
    step = abs(gold.after.f1 - gold.before.f1)
    by = f"{step:.4f}" if step >= 0.0001 else "less than 0.0001"
    if gold.verdict == "better":
        say(f"\nThe edit helped: F1 rose by {by}.")
    elif gold.verdict == "worse":
        say(f"\nThe edit hurt: F1 fell by {by}.")
    elif is_changed:
        say("\nThe edit neither helped nor hurt: F1 is the same.")
    else:
        say("\nThe gold cannot tell whether the edit helped: no pair of its words changed.")
