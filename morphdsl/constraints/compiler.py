"""From rules and keys to final constraints."""

from collections.abc import Callable, Sequence

import numpy as np

from morphdsl.arrays import Mask
from morphdsl.constraints.links import MOST_WORDS, Groups, Pairs
from morphdsl.constraints.model import Attraction, Constraints, Origin
from morphdsl.errors import MorphError
from morphdsl.files.frequency import load_word_list
from morphdsl.language.model import TRANSITIVE, Rule, RuleSet, WordPair
from morphdsl.matching.keys import key_pattern_hint
from morphdsl.matching.matcher import Match, Matcher
from morphdsl.matching.vocabulary import Vocabulary

# Given the repel pairs that rules made, and the attract links, says which pairs to keep.
Vetter = Callable[[Pairs, Attraction], Mask]

UNRELATED = "unrelated in the vectors"
NEVER = "never"


def compile_rules(
    rules: RuleSet,
    keys: Sequence[str] | None = None,
    *,
    key_pattern: str | None = None,
    vet: Vetter | None = None,
) -> Constraints:
    """The constraints that rules put on these keys, or on wordfreq's words for their language."""
    if keys is None:
        keys = load_word_list(rules.language).words
    if len(keys) > MOST_WORDS:
        raise MorphError(f"there are {len(keys):,} words, and the limit is {MOST_WORDS:,}")
    return resolve(Matcher(rules, Vocabulary(keys, rules.spelling, key_pattern)), vet)


def refuse_if_empty(
    constraints: Constraints, source: str, target: str, language: str, key_pattern: str | None
) -> None:
    attraction = constraints.attraction
    if not (len(attraction.links) or len(attraction.paradigms.sizes) or len(constraints.repel)):
        if vetted := len(constraints.dropped.get(UNRELATED, ())):
            raise MorphError(
                f"{source} makes {vetted:,} repel pairs in {target}, and all were dropped as "
                f"{UNRELATED}; to keep them, add --no-vet"
            )
        hint = key_pattern_hint(constraints.keys, language) or "Are they in the same language?"
        if key_pattern and key_pattern in hint:
            hint = "Are they in the same language? Pair lists must give the tags too."
        raise MorphError(
            f"{source} matches nothing: it links no two of the {len(constraints.keys):,} "
            f"words in {target}. {hint}"
        )


def resolve(matcher: Matcher, vet: Vetter | None = None) -> Constraints:
    """Vet, expand transitively, apply `never`, and let repel win over attract."""
    rules, vocabulary = matcher.rules, matcher.vocabulary
    names = tuple(rule.name for rule in rules.rules)
    made = [rule_links(matcher, rule) for rule in rules.rules]
    kinds = list(zip(rules.rules, made, strict=True))
    attraction = Attraction(
        Pairs.joined(links.links for rule, links in kinds if not rule.repels),
        Groups.joined(links.paradigms for links in made),
    )
    repel = Pairs.joined(links.links for rule, links in kinds if rule.repels).distinct()
    never = listed_pairs(vocabulary, list(rules.never))

    unrelated = Pairs.joined()
    if vet is not None:
        unrelated = repel[~vet(repel, attraction) & ~_vouched_for(repel, matcher)]
    if TRANSITIVE in names:
        sources = repel.without(unrelated).without(never)
        passed_on = _transitive_pairs(sources, attraction, never, names.index(TRANSITIVE))
        repel = Pairs.joined([repel, passed_on.distinct().without(repel)]).distinct()
    dropped = {NEVER: repel[repel.within(never)], UNRELATED: unrelated.without(never)}
    repel = repel.without(Pairs.joined(dropped.values()))
    barred = Pairs.joined([repel, never])
    origins = tuple(Origin(rule.name, rule.relation) for rule in rules.rules)
    return Constraints(vocabulary.keys, origins, attraction, repel, dropped, barred)


def _transitive_pairs(repel: Pairs, attraction: Attraction, never: Pairs, rule: int) -> Pairs:
    """Each word repels the partners of its opposite."""
    opposed = repel.both_ways()
    found = attraction.partners(opposed.right)
    if len(never):
        found = found[~Pairs(opposed.right[found.left], found.right, found.rule).within(never)]
    return Pairs.of_rule(opposed.left[found.left], found.right, rule)


def rule_links(matcher: Matcher, rule: Rule) -> Attraction:
    """All that one rule links, before any other has its say."""
    return links_of(matcher, rule, matcher.matches(rule))


def links_of(matcher: Matcher, rule: Rule, matches: list[Match]) -> Attraction:
    number, vocabulary = matcher.rules.rules.index(rule), matcher.vocabulary
    if rule.kind == "paradigm":
        return Attraction(paradigms=Groups.joined(_groups(vocabulary, m, number) for m in matches))
    pairs = Pairs.joined(Pairs.of_rule(m.heads.rows[m.groups], m.members, number) for m in matches)
    return Attraction(_with_variants(vocabulary, pairs[pairs.left != pairs.right]))


def listed_pairs(vocabulary: Vocabulary, pairs: Sequence[WordPair]) -> Pairs:
    """The keys that these folded spellings stand for. `rule` is the position in `pairs`."""
    which, left, right = vocabulary.locate(pairs)
    return _with_variants(vocabulary, Pairs(left, right, which))


def _groups(vocabulary: Vocabulary, match: Match, rule: int) -> Groups:
    places, members = vocabulary.with_variants(match.members)
    groups = match.groups[places]
    sizes = np.bincount(groups, minlength=len(match.heads))
    return Groups(members[np.argsort(groups, kind="stable")], sizes, np.full(len(sizes), rule))


def _with_variants(vocabulary: Vocabulary, pairs: Pairs) -> Pairs:
    places, left = vocabulary.with_variants(pairs.left)
    again, right = vocabulary.with_variants(pairs.right[places])
    return Pairs(left[again], right, pairs.rule[places[again]])


def _vouched_for(repel: Pairs, matcher: Matcher) -> Mask:
    """The pairs that the linguist wrote out, in a rule without a stem or in an `expect` line."""
    fold = matcher.rules.spelling.fold
    expected, listed = [], []
    for rule in (rule for rule in matcher.rules.rules if rule.repels):
        for example in (example for example in rule.examples if example.expected):
            expected += [(fold(left), fold(right)) for left, right in example.pairs(rule.kind)]
        entries = zip(rule.entries, matcher.matches(rule), strict=True)
        stemless = [match for entry, match in entries if not entry.forms.measure.most_stems]
        listed.append(links_of(matcher, rule, stemless).links)
    return repel.within(Pairs.joined([listed_pairs(matcher.vocabulary, expected), *listed]))
