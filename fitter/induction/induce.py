"""From vectors to a draft that `morphdsl check --strict` passes."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from fitter.induction.affixes import cut_words
from fitter.induction.draft import Draft, DraftedParadigm, DraftedPrefix
from fitter.induction.examples import Examples
from fitter.induction.paradigms import Paradigm, ParadigmSearch
from fitter.induction.prefixes import productive_prefixes
from fitter.induction.support import FEWEST_PAIRS, Support
from fitter.progress import Progress, silent
from fitter.vectors import Vectors, lengths_of
from morphdsl import (
    Analysis,
    CheckResult,
    Keys,
    RuleSet,
    Vocabulary,
    check_analysis,
    check_rules,
    language_code,
    parse_rules,
)
from morphdsl.constraints import resolve, sources_of
from morphdsl.errors import MorphError
from morphdsl.files import frequency_bands, load_word_list

_SHORTEST_STEM = 3  # In a script with short words, half a typical word is enough.
_EXAMPLES = 2


def induce(
    vectors: Vectors, language: str, *, key_pattern: str | None = None, progress: Progress = silent
) -> Draft:
    """Draft rules. The language serves only for the `language` line and to pick common examples."""
    language = language_code(language)
    progress("Finding endings", None)
    keys = vectors.with_pattern(key_pattern).keys
    vocabulary = Vocabulary(keys)
    rows = vocabulary.rows[lengths_of(vectors.matrix)[vocabulary.rows] > 0]
    if len(rows) < 2 * FEWEST_PAIRS:
        raise _nothing_found(keys, len(rows), language)
    typical_length = np.median(vocabulary.spellings_of(rows).lengths)
    shortest = int(np.clip(typical_length // 2, 1, _SHORTEST_STEM))
    support = Support.of(vectors.matrix, rows)
    search = ParadigmSearch(cut_words(vocabulary, rows, shortest, at_end=True), support)

    progress("Growing paradigms", None)
    has_word_list = frequency_bands(language) is not None
    examples = Examples(vocabulary, _commonness(keys, language, has_word_list), support)
    paradigms = list(_drafted(search.paradigms(), examples))
    progress("Finding prefixes", None)
    cuts = cut_words(vocabulary, rows, shortest + 1, at_end=False)
    prefixes = [
        DraftedPrefix(p.letters, len(p.pairs), p.score, examples.of_pairs(p.pairs, _EXAMPLES))
        for p in productive_prefixes(cuts, support)
    ]
    if not paradigms and not prefixes:
        raise _nothing_found(keys, len(rows), language)

    progress("Checking the draft", None)
    draft = Draft(language, len(rows), search.bar, paradigms, prefixes)
    rules = parse_rules(draft.text)
    analysis = Analysis(rules, keys)
    draft = _checked(draft, rules, check_analysis(analysis), drop_foreign=True)
    rules = parse_rules(draft.text)
    word_list = load_word_list(language).words if has_word_list else None
    draft = _checked(draft, rules, check_rules(rules, word_list), drop_foreign=False)
    # The paradigms that are left keep their matches, so the keys are matched only once.
    return _counted(draft, analysis.revised(parse_rules(draft.text)))


def _nothing_found(keys: Keys, words: int, language: str) -> MorphError:
    hint = keys.pattern_hint(language) or (
        "It takes vectors of inflected words, not of lemmas; or start by hand with `morphdsl new`."
    )
    return MorphError(
        f"there is nothing to draft: among the {words:,} keys that are words, no affix links "
        f"{FEWEST_PAIRS} or more to words with like vectors. {hint}"
    )


def _commonness(keys: Keys, language: str, has_word_list: bool) -> NDArray[np.float64]:
    """By wordfreq or else by Zipf's law, since most spaces put common words first."""
    by_row: NDArray[np.float64] = -np.log10(np.arange(1.0, len(keys) + 1))
    if not has_word_list:
        return by_row
    return keys.zipf(language) + by_row / 1000  # The row only breaks ties.


def _drafted(paradigms: Iterable[Paradigm], examples: Examples) -> Iterator[DraftedParadigm]:
    """Each is named after a model word, as in a grammar."""
    models: Counter[str] = Counter()
    for found in paradigms:
        shown = examples.of_paradigm(found, _EXAMPLES)
        model = shown[0][0]
        models[model] += 1
        name = f"like-{model}" + (f"-{models[model]}" if models[model] > 1 else "")
        conditions = found.shortest_stem, found.fewest_forms
        yield DraftedParadigm(
            name, sorted(found.endings), *conditions, len(found.new), found.score, shown
        )


def _checked(draft: Draft, rules: RuleSet, result: CheckResult, *, drop_foreign: bool) -> Draft:
    """Allow each warning under its paradigm, which has earned its place in the vectors.

    A paradigm that fails its own test is left out. With `drop_foreign`, so is one whose endings
    are in another script, since those come from loan words.
    """
    starts = [rule.span.start for rule in rules.rules]
    kept = dict(enumerate(draft.paradigms))
    for found in result.diagnostics:
        at = bisect(starts, found.span.start) - 1
        foreign = found.code == "foreign-letter" and found.span.start < rules.rules[at].span.end
        if found.code is None or (drop_foreign and foreign):  # A failed test has no code.
            kept.pop(at, None)
        elif at in kept:
            kept[at] = evolve(kept[at], allowed=tuple(sorted({*kept[at].allowed, found.code})))
    return evolve(draft, paradigms=list(kept.values()))


def _counted(draft: Draft, analysis: Analysis) -> Draft:
    """The draft with the counts that `morphdsl compile` gives."""
    made = resolve(sources_of(analysis)).attract
    counts = np.bincount(made.rule, minlength=len(draft.paradigms)).tolist()
    counted = [evolve(p, pairs=count) for p, count in zip(draft.paradigms, counts, strict=True)]
    return evolve(draft, paradigms=counted)
