"""From rules and keys to constraints."""

from collections.abc import Mapping, Sequence

import numpy as np

from morphdsl.analysis import Analysis
from morphdsl.arrays import Indices, dense_ranks, distinct_pairs
from morphdsl.constraints.links import MOST_WORDS, Attraction, Groups, Pairs
from morphdsl.constraints.listed import listed_pairs, with_variants
from morphdsl.constraints.model import Constraints, Origin, Sources
from morphdsl.constraints.never import never_pairs
from morphdsl.constraints.resolving import resolve
from morphdsl.errors import MorphError
from morphdsl.files.frequency import load_word_list
from morphdsl.language.model import TRANSITIVE, Rule, RuleSet
from morphdsl.matching.matches import Match
from morphdsl.matching.vocabulary import Vocabulary


def compile_rules(
    rules: RuleSet, keys: Sequence[str] | None = None, *, key_pattern: str | None = None
) -> Constraints:
    """The constraints that rules put on these keys, or on wordfreq's words for their language."""
    if keys is None:
        keys = load_word_list(rules.language).words
    return constraints_of(Analysis(rules, keys, key_pattern=key_pattern))


def constraints_of(analysis: Analysis) -> Constraints:
    return resolve(sources_of(analysis))


def refuse_if_empty(sources: Sources, source: str, target: str, hint: str = "") -> None:
    if (
        sources.rule_attract
        or sources.listed_attract
        or len(sources.rule_repel)
        or len(sources.listed_repel)
    ):
        return
    hint = hint or sources.keys.pattern_hint(sources.language)
    if not hint and sources.keys.has_tags:
        hint = "Are they in the same language? Pair lists must give the tags too."
    first_words = f" ({', '.join(sources.keys[:5])}, ...)" if sources.keys else ""
    raise MorphError(
        f"{source} matches nothing: it links no two of the {len(sources.keys):,} "
        f"words in {target}{first_words}. {hint or 'Are they in the same language?'}"
    )


def sources_of(analysis: Analysis, links: Mapping[str, Attraction] | None = None) -> Sources:
    """All that the rules link, before conflicts between them are settled.

    A caller that has the `rule_links` of every rule may pass them, by name, to save time.
    """
    rules, vocabulary = analysis.rules, analysis.vocabulary
    if len(vocabulary) > MOST_WORDS:
        raise MorphError(f"there are {len(vocabulary):,} words, and the limit is {MOST_WORDS:,}")
    in_use = [rule for rule in rules.rules if rule.name not in rules.left_out]
    attracting = [rule for rule in in_use if not rule.repels]
    repelling = [rule for rule in in_use if rule.repels]
    transitive = None if TRANSITIVE in rules.left_out else rules.numbers.get(TRANSITIVE)
    if links is None:
        links = {rule.name: rule_links(analysis, rule) for rule in in_use}
    return Sources(
        keys=vocabulary.keys,
        language=rules.language,
        origins=tuple(Origin(rule.name, rule.relation, "rule") for rule in rules.rules),
        rule_attract=Attraction.joined([links[rule.name] for rule in attracting]),
        rule_repel=Pairs.joined(links[rule.name].links for rule in repelling).distinct(),
        transitive=transitive,
        never=never_pairs(analysis),
        written_attract=_written_out(analysis, attracting),
        written_repel=_written_out(analysis, repelling).links,
    )


def links_by_rule(analysis: Analysis) -> dict[str, Attraction]:
    return {rule.name: rule_links(analysis, rule) for rule in analysis.rules.rules}


def rule_links(analysis: Analysis, rule: Rule) -> Attraction:
    """All that one rule links, before any other has its say."""
    if rule.extends:
        return _extended_links(analysis, rule)
    return _links_of(analysis, rule, analysis.matches(rule))


def _extended_links(analysis: Analysis, rule: Rule) -> Attraction:
    """A paradigm's new forms attract the whole lexeme, and others the host and its lemma."""
    rules, vocabulary = analysis.rules, analysis.vocabulary
    number = rules.numbers[rule.name]
    lexemes, rows = analysis.lexemes.members(rule)
    so_far = [other for other in rules.rules[: number + 1] if not other.repels]
    bases = [other for other in so_far if not other.extends]
    is_excepted = analysis.excepted_by_name(rule)
    if rule.kind != "paradigm":
        to_lemmas = Pairs.of_rule(analysis.lexemes.lemma_rows[lexemes], rows, number)
        # A lemma that is unknown, or that an exception keeps out of its lexeme, gets no links.
        base_lexemes, base_rows = analysis.lexemes.members_of_all(bases)
        has_lemma = base_lexemes[analysis.lexemes.lemma_rows[base_lexemes] == base_rows]
        is_linked = np.isin(lexemes, has_lemma, kind="table") & (to_lemmas.left != rows)
        to_lemmas = to_lemmas[is_linked & ~is_excepted[to_lemmas.left]]
        to_hosts = _links_of(analysis, rule, analysis.matches(rule)).links
        return Attraction(Pairs.joined([to_hosts, with_variants(vocabulary, to_lemmas)]))
    so_far = [other for other in so_far if other.name not in rules.left_out or not other.extends]
    all_lexemes, all_rows = analysis.lexemes.members_of_all(so_far)
    is_extended = np.isin(all_lexemes, lexemes, kind="table") & ~is_excepted[all_rows]
    all_lexemes, all_rows = distinct_pairs(all_lexemes[is_extended], all_rows[is_extended])
    return Attraction(paradigms=_groups(vocabulary, dense_ranks(all_lexemes), all_rows, number))


def _links_of(analysis: Analysis, rule: Rule, matches: list[Match]) -> Attraction:
    number, vocabulary = analysis.rules.numbers[rule.name], analysis.vocabulary
    if rule.kind == "paradigm":
        groups = [_groups(vocabulary, match.groups, match.members, number) for match in matches]
        return Attraction(paradigms=Groups.joined(groups))
    from_heads = [Pairs.of_rule(m.heads.rows[m.groups], m.members, number) for m in matches]
    pairs = Pairs.joined(from_heads)
    return Attraction(with_variants(vocabulary, pairs[pairs.left != pairs.right]))


def _groups(vocabulary: Vocabulary, groups: Indices, members: Indices, rule: int) -> Groups:
    places, members = vocabulary.with_variants(members)
    groups = groups[places]
    sizes = np.bincount(groups)
    return Groups(members[np.argsort(groups, kind="stable")], sizes, np.full(len(sizes), rule))


def _written_out(analysis: Analysis, rules: list[Rule]) -> Attraction:
    """The links that the linguist wrote out, in an `expect` line or as whole words."""
    fold = analysis.rules.spelling.fold
    expected, written = [], []
    for rule in rules:
        for example in rule.examples:
            if example.expected:
                expected += [(fold(left), fold(right)) for left, right in example.pairs(rule.kind)]
        entries = zip(rule.entries, analysis.matches(rule), strict=True)
        listed = [match for entry, match in entries if entry.is_written_out]
        if listed:
            written.append(_links_of(analysis, rule, listed))
    pairs = listed_pairs(analysis.vocabulary, expected)
    return Attraction.joined([Attraction(Pairs.of_rule(pairs.left, pairs.right, 0)), *written])
