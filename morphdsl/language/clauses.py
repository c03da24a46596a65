"""Checking the parts of a rule: its entries and the lines under it."""

from typing import cast

from attrs import frozen
from lark import Token

from morphdsl.errors import did_you_mean
from morphdsl.language import model, patterns
from morphdsl.language.definitions import MOST_LISTED, Definitions
from morphdsl.language.diagnostics import Span, mistake
from morphdsl.language.model import Kind, Rule, Template
from morphdsl.language.patterns import Pattern, Stem
from morphdsl.language.syntax import Node, Statement, branches, tokens, unquoted

MOST_TEMPLATES = 5_000


@frozen
class ClauseReader:
    statement: Statement
    definitions: Definitions
    earlier: dict[str, Rule]
    listed: list[tuple[str, ...]]  # the rows of the statement's `from "file"`

    def entry(self, kind: Kind, node: Node) -> model.Entry:
        sides = branches(node)
        span = self.statement.span_of(sides[0])
        first, *rest = (self._forms(side) for side in sides)
        if not rest:
            if kind != "paradigm" or first.measure.forms < 2:
                raise mistake(
                    span,
                    "this rule has no arrow, so nothing is linked",
                    "write the matched word, `->`, then its forms: `~ -> ~s`",
                )
            return model.Entry(None, first, self._templates(first, span))
        if any(stem.maps for stem in patterns.stems_in(first)):
            raise mistake(
                span,
                "a stem change cannot stand on the left of the arrow",
                "put the unchanged form on the left: `~ -> umlaut(~)er`",
            )
        if first.measure.most_stems != rest[0].measure.most_stems:
            raise self._stem_missing(sides[first.measure.most_stems])
        return model.Entry(first, rest[0], self._templates(first, span))

    def condition(self, tree: Node, rule: Rule) -> model.Condition:
        node = branches(tree)[0]
        words = tokens(node)
        test: model.Shape | model.Length | model.Known | model.Taken
        if node.data == "shape":
            texts = self.definitions.texts(self.statement, branches(node)[0])
            if "" in texts:
                raise mistake(
                    self.statement.span_of(branches(node)[0]),
                    "one of these alternatives is empty",
                    "remove the spare comma or the square brackets",
                )
            relation = cast(model.Relation, words[1].split()[0])
            test = model.Shape(cast(model.Subject, str(words[0])), relation, tuple(texts))
        elif node.data == "length":
            subject = cast(model.Subject, str(words[0]))
            test = model.Length(subject, words[1].startswith("longer"), int(words[2]))
        elif node.data == "taken":
            test = self._taken(node, rule)
        else:
            pattern = self._forms(branches(node)[0]) if node.data == "known" else None
            test = model.Known(int(words[0]) if words else 1, pattern)
        return model.Condition(test, tokens(tree)[0] == "if", self.statement.span)

    def exception(self, tree: Node, rule: Rule) -> model.Excepted:
        for node in tree.find_data("taken"):
            return model.Excepted(self._taken(node, rule), self.statement.span)
        return self.excepted_words(tree)

    def excepted_words(self, tree: Node) -> model.Excepted:
        fold = self.definitions.spelling.fold
        templates = [Template("", fold(word), has_stem=False) for (word,) in self.listed]
        for item in (item for node in branches(tree) for item in branches(node)):
            templates += self._templates(self._forms(item), self.statement.span_of(item))
        return model.Excepted(tuple(templates), self.statement.span)

    def example(self, tree: Node) -> model.Example:
        words = [word for group in branches(tree) for word in tokens(group)]
        cut = [*map(str, words), "", "given"].index("given", 2)
        del words[cut : cut + 1]
        lowered = [self.definitions.spelling.lower(self._word(word)) for word in words]
        if len(set(lowered[:cut])) < 2:
            raise mistake(
                self.statement.span,
                "a test needs two different words",
                f"write `{tokens(tree)[0]} walk walks`",
            )
        tested = tuple(dict.fromkeys(lowered[:cut]))
        expected = tokens(tree)[0] == "expect"
        return model.Example(expected, tested, tuple(lowered[cut:]), self.statement.span)

    def word_pair(self, node: Node) -> tuple[str, ...]:
        if len(node.children) != 2:
            raise mistake(
                self.statement.span_of(node),
                "`never` takes pairs of words",
                "write `never tent intent`, with a comma before the next pair",
            )
        return tuple(map(self._word, tokens(node)))

    def _word(self, token: Token) -> str:
        if token.type != "QUOTED":
            self.definitions.written.append((self.statement.span_of(token), self.definitions.owner))
        return unquoted(token)

    def _forms(self, node: Node) -> Pattern:
        """A pattern for whole words: each has the stem once, or none has it."""
        pattern = self.definitions.pattern(self.statement, node)
        size = pattern.measure
        if size.most_stems <= 1 and size.fewest_stems == size.most_stems:
            return pattern
        for item in branches(node) if node.data == "patterns" else [node]:
            size = self.definitions.pattern(self.statement, item).measure
            if size.most_stems > 1:
                raise mistake(
                    self.statement.span_of(item),
                    "this form has the stem twice",
                    "separate forms with commas: `~s, ~ed`",
                )
            if not size.fewest_stems:
                node = item
                break
        raise self._stem_missing(node)

    def _stem_missing(self, node: Node) -> Exception:
        span = self.statement.span_of(node)
        return mistake(
            span,
            "this form has no stem, but the others do",
            f"write `~` where the stem goes, as in `~{span.text[:40].lstrip('-')}`",
        )

    def _templates(self, pattern: Pattern, span: Span) -> tuple[Template, ...]:
        has_stem = bool(pattern.measure.most_stems)
        # A changed stem cannot be changed back, so such forms do not identify a word.
        forms = (
            form
            for form in patterns.listed(pattern)
            if not any(isinstance(atom, Stem) and atom.maps for atom in form)
        )
        most = MOST_TEMPLATES if has_stem else MOST_LISTED
        texts = self.definitions.spelled_out(forms, span, most, stem="\n")
        if not texts:
            raise mistake(span, "every form here changes the stem", "add one with a plain `~`")
        parts = (text.rpartition("\n") for text in texts)
        return tuple(Template(prefix, suffix, has_stem) for prefix, _, suffix in parts)

    def _taken(self, node: Node, rule: Rule) -> model.Taken:
        names = tokens(node)
        earlier = {name: other for name, other in self.earlier.items() if name != rule.name}
        if names[0].type == "EARLIER_RULES":
            alike = (name for name, other in earlier.items() if other.repels == rule.repels)
            return model.Taken(tuple(alike))
        for name in names:
            if name not in earlier:
                raise mistake(
                    self.statement.span_of(name),
                    f"no rule above is called `{name}`",
                    did_you_mean(name, earlier) or "move that rule above this one",
                )
        return model.Taken(tuple(map(str, names)))
