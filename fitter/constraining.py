"""Constraints on a space's own keys, from rules and from lists."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from attrs import field, frozen

from fitter.fitting.vetting import related_pairs
from fitter.vectors import Vectors
from morphdsl.constraints.compiler import compile_rules
from morphdsl.constraints.links import Groups, Pairs
from morphdsl.constraints.model import Attraction, Constraints, Origin
from morphdsl.errors import MorphError
from morphdsl.files.gold import Inflection, is_gold, read_gold
from morphdsl.files.lists import read_lexicon, read_pairs
from morphdsl.files.text import read_lines
from morphdsl.language.checker import load_rules
from morphdsl.language.model import RuleSet, WordPair
from morphdsl.language.spelling import Spelling
from morphdsl.matching.vocabulary import Vocabulary

OVERRULED = "listed as an attract pair"
_NORMAL_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")

Listed = Sequence[WordPair] | Sequence[Inflection]
PairSource = str | Path | Iterable[WordPair]


@frozen
class Coverage:
    """How much of a list the vectors could use."""

    name: str
    entries: int
    skipped: int  # because a word has no vector
    unknown_words: list[str] = field(repr=False)


def constrain(
    vectors: Vectors,
    rules: RuleSet | str | Path | None = None,
    *,
    attract: PairSource = (),
    repel: PairSource = (),
    key_pattern: str | None = None,
    vet: bool = True,
) -> tuple[Constraints, list[Coverage]]:
    """Apply rules to the vectors' keys, and add pairs given as files or as tuples of words."""
    lists: dict[Origin, Listed] = {}
    for origin, source in ((Origin("", "attract"), attract), (Origin("", "repel"), repel)):
        if isinstance(source, str | Path):
            lists |= read_lists([Path(source)], origin)
        elif pairs := list(source):
            if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
                raise MorphError(f"{origin.relation} takes one path, or pairs such as [('a', 'b')]")
            lists[origin._replace(name=f"list:{origin.relation}")] = pairs
    if isinstance(rules, str | Path):
        rules = load_rules(rules)
    return combine(vectors, rules, lists, key_pattern, vet)


def read_lists(paths: Iterable[Path], kind: Origin, lexicon: bool = False) -> dict[Origin, Listed]:
    def read(path: Path) -> Listed:
        if lexicon:
            return read_lexicon(path)
        lines = list(read_lines(path))  # once, as it may be a pipe
        gold = kind.relation == "attract" and is_gold(lines)
        return read_gold(path, lines) if gold else read_pairs(path, lines)

    return {kind._replace(name="file:" + " ".join(str(path).split())): read(path) for path in paths}


def combine(
    vectors: Vectors,
    rules: RuleSet | None,
    lists: Mapping[Origin, Listed],
    key_pattern: str | None,
    vet: bool,
) -> tuple[Constraints, list[Coverage]]:
    """Listed pairs are fitted as given: they overrule the rules, and are never vetted."""
    made = Constraints(vectors.words, (), Attraction(), Pairs.joined())
    if rules is not None:
        vetter = partial(related_pairs, vectors.matrix) if vet else None
        made = compile_rules(rules, vectors.words, key_pattern=key_pattern, vet=vetter)
    if not lists:
        return made, []

    pairs: dict[str, list[Pairs]] = {"attract": [], "repel": []}
    groups, coverage = [made.attraction.paradigms], []
    for number, (origin, entries) in enumerate(lists.items(), len(made.origins)):
        if gold := [entry for entry in entries if isinstance(entry, Inflection)]:
            spelling = rules.spelling if rules else Spelling()
            vocabulary = Vocabulary(vectors.words, spelling, key_pattern)
            paradigms, unknown = _gold_paradigms(vocabulary, gold, number)
            groups.append(paradigms)
            skipped = len(unknown)
        else:
            given = [entry for entry in entries if not isinstance(entry, Inflection)]
            found, unknown = _given_pairs(vectors, given, key_pattern, number)
            pairs[origin.relation].append(found)
            skipped = len(given) - len(found)
        coverage.append(Coverage(origin.name, len(entries), skipped, list(dict.fromkeys(unknown))))

    attract, repel = Pairs.joined(pairs["attract"]), Pairs.joined(pairs["repel"]).distinct()
    overruled = made.repel.within(attract)
    dropped = {**made.dropped, OVERRULED: made.repel[overruled]}
    return Constraints(
        vectors.words,
        (*made.origins, *lists),
        Attraction(Pairs.joined([made.attraction.links, attract]), Groups.joined(groups)),
        Pairs.joined([made.repel[~overruled].without(repel), repel]).distinct(),
        {reason: lost.without(repel) for reason, lost in dropped.items()},
        Pairs.joined([made.barred, repel]).without(attract),
    ), coverage


def _given_pairs(
    vectors: Vectors, pairs: list[WordPair], key_pattern: str | None, origin: int
) -> tuple[Pairs, list[str]]:
    index, words = vectors.index, [word for pair in pairs for word in pair]

    def row_of(word: str) -> int:
        spellings = (word, *(unicodedata.normalize(form, word) for form in _NORMAL_FORMS))
        keys = (*spellings, *((key_pattern or "{word}").replace("{word}", s) for s in spellings))
        return next((index[key] for key in keys if key in index), -1)

    rows = np.array([index[word] if word in index else row_of(word) for word in words], np.int64)
    left, right = rows.reshape(-1, 2)[(rows.reshape(-1, 2) >= 0).all(axis=1)].T
    return Pairs.of_rule(left, right, origin), [words[at] for at in np.flatnonzero(rows < 0)]


def _gold_paradigms(
    vocabulary: Vocabulary, gold: list[Inflection], origin: int
) -> tuple[Groups, list[str]]:
    """A paradigm for each lemma, word class and family of keys; and the forms with no key."""
    words = [entry.form for entry in gold] + [entry.lemma for entry in gold]
    which, rows = vocabulary.spelled([vocabulary.spelling.fold(word) for word in words])
    places, rows = vocabulary.with_variants(rows)
    paradigms: dict[tuple[str, str, int], set[int]] = defaultdict(set)
    for at, row in zip(which[places].tolist(), rows.tolist(), strict=True):
        entry = gold[at % len(gold)]
        paradigms[entry.lemma, entry.category, int(vocabulary.families[row])].add(row)
    kept = [sorted(members) for members in paradigms.values() if len(members) > 1]
    members = np.array([row for group in kept for row in group], np.int64)
    groups = Groups(members, np.array(list(map(len, kept)), np.int64), np.full(len(kept), origin))
    known = set(which.tolist())
    return groups, [entry.form for at, entry in enumerate(gold) if at not in known]
