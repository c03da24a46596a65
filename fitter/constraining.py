"""Constraints on a space's own keys, from rules and from lists."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from attrs import evolve, field, frozen

from fitter.vectors import Vectors
from morphdsl import Analysis, Keys, RuleSet, Vocabulary, WordPair, load_rules
from morphdsl.constraints import (
    MOST_ORIGINS,
    Attraction,
    Constraints,
    Groups,
    Origin,
    Pairs,
    Sources,
    resolve,
    sources_of,
    with_inflected_lists,
)
from morphdsl.errors import MorphError
from morphdsl.files import (
    Inflection,
    is_gold,
    is_saved_table,
    read_gold,
    read_lexicon,
    read_lines,
    read_pairs,
)

Relation = Literal["attract", "repel"]

Listed = Sequence[tuple[str, ...]] | Sequence[Inflection]
PairSource = str | Path | Iterable[WordPair]


@frozen
class Coverage:
    """How much of a list the vectors could use."""

    name: str
    entries: int
    skipped: int  # These had a word with no vector.
    unknown_words: list[str] = field(repr=False)


def constrain(
    vectors: Vectors,
    rules: RuleSet | str | Path | None = None,
    *,
    attract: PairSource = (),
    repel: PairSource = (),
    inflect: bool = False,
    key_pattern: str | None = None,
) -> tuple[Constraints, list[Coverage]]:
    """Apply rules to the vectors' keys, and add pairs given as files or as tuples of words.

    With `inflect`, the rules carry those pairs over to the forms of their words.
    Vetting depends on the settings, so it is left to `fit`.
    """
    lists: dict[Origin, Listed] = {}
    given: dict[Relation, PairSource] = {"attract": attract, "repel": repel}
    for relation, source in given.items():
        if isinstance(source, str | Path):
            lists |= read_lists([Path(source)], relation)
        elif pairs := list(source):
            if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
                raise MorphError(f"{relation} takes one path, or pairs such as [('a', 'b')]")
            lists[Origin(f"list:{relation}", relation, "list")] = pairs
    if isinstance(rules, str | Path):
        rules = load_rules(rules)
    sources, coverage = gather_sources(Keys.of(vectors.keys, key_pattern), rules, lists, inflect)
    return resolve(sources), coverage


def read_lists(
    paths: Iterable[Path], relation: Relation, lexicon: bool = False
) -> dict[Origin, Listed]:
    lists: dict[Origin, Listed] = {}
    for path in paths:
        name = "file:" + " ".join(str(path).split())
        if lexicon:
            lists[Origin(name, relation, "list")] = read_lexicon(path)
            continue
        # The file may be a pipe, so it is read only once.
        lines = list(read_lines(path, holds_keys=is_saved_table(path)))
        if relation == "attract" and is_gold(path, lines):
            lists[Origin(name, relation, "gold")] = read_gold(path, lines)
        else:
            lists[Origin(name, relation, "list")] = read_pairs(path, lines)
    return lists


def gather_sources(
    keys: Keys, rules: RuleSet | None, lists: Mapping[Origin, Listed], inflect: bool
) -> tuple[Sources, list[Coverage]]:
    """What the rules and the lists ask of the vectors' keys."""
    if inflect:
        check_inflectable(rules, lists)
    analysis = Analysis(rules, keys) if rules else None
    sources = sources_of(analysis) if analysis else Sources(keys=keys)

    if len(sources.origins) + len(lists) > MOST_ORIGINS:
        raise MorphError(f"there are over {MOST_ORIGINS:,} rules and lists; join some of the lists")

    pairs: dict[str, list[Pairs]] = {"attract": [], "repel": []}
    groups, coverage = [], []
    for number, (origin, entries) in enumerate(lists.items(), len(sources.origins)):
        inflections = [entry for entry in entries if isinstance(entry, Inflection)]
        given = [entry for entry in entries if not isinstance(entry, Inflection)]
        if inflections:
            vocabulary = analysis.vocabulary if analysis else Vocabulary(keys)
            paradigms, unknown = _gold_paradigms(vocabulary, inflections, number)
            groups.append(paradigms)
            skipped = len(unknown)
        else:
            found, unknown = _given_groups(keys, given, number)
            skipped = len(given) - len(found.sizes)
            if origin.kind == "gold":  # A constraints folder has kept its paradigms.
                groups.append(found)
            else:
                pairs[origin.relation].append(found.pairs())
        coverage.append(Coverage(origin.name, len(entries), skipped, list(dict.fromkeys(unknown))))

    sources = evolve(
        sources,
        origins=(*sources.origins, *lists),
        listed_attract=Attraction(Pairs.joined(pairs["attract"]), Groups.joined(groups)),
        listed_repel=Pairs.joined(pairs["repel"]),
    )
    if inflect and analysis:
        sources = with_inflected_lists(sources, analysis)
    return sources, coverage


def check_inflectable(rules: RuleSet | None, lists: Iterable[Origin]) -> None:
    if rules is None:
        raise MorphError(
            "--inflect needs rules to find the forms of the listed words; "
            "add them, such as --rules de.morph"
        )
    if not any(origin.kind == "list" for origin in lists):
        raise MorphError(
            "--inflect carries a list of pairs over to their forms, but this run has none; "
            "add --attract FILE, --repel FILE or --lexicon FILE"
        )


def _given_groups(
    keys: Keys, entries: list[tuple[str, ...]], origin: int
) -> tuple[Groups, list[str]]:
    """The entries that have at least two known keys, and the words that are not keys."""
    words = [word for entry in entries for word in entry]
    found = map(keys.exact_row, words)
    rows = np.array([-1 if row is None else row for row in found], np.int64)
    sizes = np.array([len(entry) for entry in entries], np.int64)
    groups = Groups(rows, sizes, np.full(len(sizes), origin))
    return groups.with_members(rows >= 0), [words[at] for at in np.flatnonzero(rows < 0)]


def _gold_paradigms(
    vocabulary: Vocabulary, gold: list[Inflection], origin: int
) -> tuple[Groups, list[str]]:
    """A paradigm for each lemma, word class and key class; and the forms that have no key."""
    words = [entry.form for entry in gold] + [entry.lemma for entry in gold]
    entry_of_word = gold + gold
    found, rows = vocabulary.spelled(vocabulary.gold_spellings(words))
    places, rows = vocabulary.with_variants(rows)
    paradigms: dict[tuple[str, str, int], set[int]] = defaultdict(set)
    for at, row in zip(found[places].tolist(), rows.tolist(), strict=True):
        entry = entry_of_word[at]
        paradigms[entry.lemma, entry.category, int(vocabulary.key_classes[row])].add(row)
    kept = [sorted(members) for members in paradigms.values() if len(members) > 1]
    members = np.array([row for group in kept for row in group], np.int64)
    sizes = np.array([len(group) for group in kept], np.int64)
    known = set(found.tolist())
    unknown = [entry.form for at, entry in enumerate(gold) if at not in known]
    return Groups(members, sizes, np.full(len(kept), origin)), unknown
