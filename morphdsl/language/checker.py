"""From statements to a checked rule set, with every mistake found in one pass."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from attrs import evolve

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.files.text import read_text
from morphdsl.language import model
from morphdsl.language.clauses import ClauseReader
from morphdsl.language.definitions import Definitions, Name
from morphdsl.language.diagnostics import Diagnostic, RuleError, Source, Span, mistake, warning
from morphdsl.language.loader import LARGEST_RULE_FILE, Loader, find_rules
from morphdsl.language.model import TRANSITIVE, WARNINGS, Kind, Rule, RuleSet
from morphdsl.language.spelling import Spelling
from morphdsl.language.syntax import Node, Statement, branches, tokens, unquoted

MOST_RULES = 2_000

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]+)*")
_SUBJECT = re.compile(r"(set|map|letter|paradigm|attract|repel)\s+([^\s:={]+)")
_DEFINITIONS = ("set", "map", "letter")
_CLAUSES = ("if", "unless", "except", "expect", "reject", "allow")


def load_rules(name: str | Path, *, largest: int = LARGEST_RULE_FILE) -> RuleSet:
    """Read and check a rule file, given its path or a bundled name such as `ru.morph`."""
    path = find_rules(name)
    return _check(Source(str(name), read_text(path, largest)), path)


def parse_rules(text: str, path: str | Path = "<rules>") -> RuleSet:
    """Check rules held in a string. Includes are looked for beside `path`."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return _check(Source(str(path), text), Path(path))


def language_code(language: str) -> str:
    """A language that was named outside a rule file, as its `language` line must give it."""
    if not _LANGUAGE_CODE.fullmatch(language.lower()):
        raise MorphError(f"`{language}` is not an ISO 639 code; give one such as `sv`")
    return language.lower()


def _check(source: Source, path: Path) -> RuleSet:
    loader = Loader()
    text = loader.load(source, path)
    return _Checker(source, loader).rule_set(text)


class _Checker:
    def __init__(self, source: Source, loader: Loader) -> None:
        self._source = source
        self._loader = loader
        self._problems = loader.problems
        self._language = ""
        self._rules: dict[str, Rule] = {}
        self._never: dict[model.WordPair, Span] = {}
        self._ignored: list[model.Excepted] = []
        self._allowed: dict[Name, set[str]] = {}
        self._current: Name | None = None  # the rule or definition that a clause belongs to
        self._definitions = Definitions(self._spelling(), self._declared())

    def rule_set(self, text: str) -> RuleSet:
        for statement in self._loader.statements:
            with self._collecting():
                self._read(statement)
        if not self._language and not self._problems:
            self._problems.append(
                Diagnostic(
                    Span(self._source, 0, 0),
                    "the file does not name its language",
                    "start it with a line such as `language de`",
                )
            )
        if self._problems:
            raise RuleError(self._problems)
        return RuleSet(
            self._source.name,
            self._language,
            self._definitions.spelling,
            tuple(
                evolve(
                    rule,
                    exceptions=(*rule.exceptions, *self._ignored),
                    allowed=frozenset(self._allowed.get(("rule", name), ())),
                )
                for name, rule in self._rules.items()
            ),
            self._never,
            text,
            tuple(self._loader.files),
            (*self._unused(), *self._bare_names()),
            self._unsilenced("foreign-letter", self._definitions.written),
        )

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            self._problems.extend(error.diagnostics)

    def _declared(self) -> dict[Name, Span]:
        declared: dict[Name, Span] = {}
        for statement in self._loader.statements:
            span = statement.span
            if (found := _SUBJECT.match(span.text)) and found[1] in _DEFINITIONS:
                name = Span(span.source, span.start + found.start(2), span.start + found.end(2))
                declared.setdefault((found[1], found[2]), name)
        return declared

    def _spelling(self) -> Spelling:
        """`lowercase` and `alike` hold for the whole file, wherever they stand."""
        tables: dict[str, list[tuple[str, str]]] = {"lowercase": [], "alike": []}
        for statement in self._loader.statements:
            if statement.tree is not None and statement.tree.data in tables:
                with self._collecting():
                    changes = branches(branches(statement.tree)[0])
                    tables[statement.tree.data] += [_respelling(statement, c) for c in changes]
        plain = Spelling(tuple(tables["lowercase"]))
        alike = tuple((plain.lower(old), plain.lower(new)) for old, new in tables["alike"])
        return evolve(plain, alike=alike)

    def _read(self, statement: Statement) -> None:
        tree = statement.tree
        reader = ClauseReader(
            statement, self._definitions, self._rules, self._loader.lists.get(statement.span, [])
        )
        if statement.keyword in _CLAUSES:
            if tree is not None:
                self._clause(reader, tree)
            return
        self._enter(statement)
        if tree is None:
            return
        if tree.data in _DEFINITIONS:
            self._definitions.define(statement, tree)
        elif tree.data in ("rule", "transitive"):
            self._rule(reader, tree)
        elif tree.data == "language":
            self._set_language(statement, tree)
        elif tree.data == "ignore":
            self._ignored.append(reader.excepted_words(tree))
        elif tree.data == "never":
            for pair in [*reader.listed, *map(reader.word_pair, branches(tree))]:
                left, right = map(self._definitions.spelling.fold, pair)
                self._never[left, right] = statement.span

    def _enter(self, statement: Statement) -> None:
        """Note what the lines below belong to, even if this one is faulty."""
        found = _SUBJECT.match(statement.span.text)
        if found and found[1] in _DEFINITIONS:
            self._current = (found[1], found[2])
        elif found or statement.tree is None:
            name = found[2] if found else ""
            self._current = ("rule", name)
            self._rules.setdefault(name, Rule("attract", name, statement.span))
        else:
            self._current = None
        self._definitions.owner = "{} `{}`".format(*self._current) if self._current else "this line"

    def _set_language(self, statement: Statement, tree: Node) -> None:
        code = tokens(tree)[0]
        if not _LANGUAGE_CODE.fullmatch(code.lower()):
            message, fix = f"`{code}` is not a language code", "use its ISO 639 code, such as `de`"
        elif self._language not in ("", code.lower()):
            message = f"the language is already `{self._language}`"
            fix = "keep one language to a file and its includes"
        else:
            self._language = code.lower()
            return
        raise mistake(statement.span_of(code), message, fix)

    def _rule(self, reader: ClauseReader, tree: Node) -> None:
        span = reader.statement.span
        kind, name = [*map(str, tokens(tree)), TRANSITIVE][:2]
        if tree.data == "transitive" and kind != "repel":
            raise mistake(span, "only repulsion is passed on", "write `repel transitively`")
        if tree.data == "rule" and name == TRANSITIVE:
            raise mistake(span, f"a rule cannot be called `{name}`", "choose another name")
        first = self._rules.setdefault(name, Rule("attract", name, span))
        self._current = ("rule", name)
        if first.span != span and name != TRANSITIVE:
            raise mistake(
                reader.statement.span_of(tokens(tree)[1]),
                f"there is already a rule called `{name}` at {first.span}",
                "rename one of them",
            )
        if len(self._rules) == MOST_RULES + 1:
            raise mistake(span, f"there are more than {MOST_RULES:,} rules", "merge some with `;`")
        entries = []
        for node in branches(tree):
            with self._collecting():
                entries.append(reader.entry(cast(Kind, kind), node))
        self._rules[name] = evolve(first, kind=cast(Kind, kind), entries=tuple(entries))

    def _clause(self, reader: ClauseReader, tree: Node) -> None:
        span = reader.statement.span
        if tree.data == "allow" and self._current:
            self._allow(reader.statement, tree, self._current)
            return
        name = self._current[1] if self._current and self._current[0] == "rule" else None
        if name is None or (name == TRANSITIVE and tree.data != "test"):
            raise mistake(
                span,
                f"this `{reader.statement.keyword}` line belongs to no rule",
                "move it under the `paradigm`, `attract` or `repel` rule that it is for",
            )
        rule = self._rules[name]
        if tree.data == "condition":
            rule = evolve(rule, conditions=(*rule.conditions, reader.condition(tree, rule)))
        elif tree.data == "test":
            rule = evolve(rule, examples=(*rule.examples, reader.example(tree)))
        else:
            rule = evolve(rule, exceptions=(*rule.exceptions, reader.exception(tree, rule)))
        self._rules[name] = rule

    def _allow(self, statement: Statement, tree: Node, subject: Name) -> None:
        for code in tokens(tree):
            if code not in WARNINGS:
                raise mistake(
                    statement.span_of(code),
                    f"there is no warning called `{code}`",
                    did_you_mean(code, WARNINGS) or f"choose from {', '.join(WARNINGS)}",
                )
            self._allowed.setdefault(subject, set()).add(str(code))

    def _unused(self) -> Iterator[Diagnostic]:
        for (sort, name), span in self._definitions.declared.items():
            silenced = "unused" in self._allowed.get((sort, name), ())
            if (sort, name) not in self._definitions.used and not silenced:
                use = {"set": f"${{{name}}}", "map": f"{name}(~)", "letter": name}[sort]
                fix = f"use it as `{use}`, or remove it"
                yield warning("unused", span, f"{sort} `{name}` is never used", fix)

    def _bare_names(self) -> Iterator[Diagnostic]:
        for span in self._unsilenced("bare-name", self._definitions.bare_names):
            message = f"`{span.text}` stands for these letters here, not for the set"
            fix = f"write `${{{span.text}}}` for the set, or put the letters in quotation marks"
            yield warning("bare-name", span, message, fix)

    def _unsilenced(self, code: str, owned: list[tuple[Span, str]]) -> tuple[Span, ...]:
        silent = {"{} `{}`".format(*name) for name, codes in self._allowed.items() if code in codes}
        return tuple(dict.fromkeys(span for span, owner in owned if owner not in silent))


def _respelling(statement: Statement, change: Node) -> tuple[str, str]:
    sides = [side.children for side in branches(change)]
    plain = [side[0] for side in sides if len(side) == 1 and isinstance(side[0], str)]
    old, new = [*map(unquoted, plain), "", ""][:2]
    if len(plain) != len(sides) or not old or len(new) > 4:
        raise mistake(
            statement.span_of(change),
            "this table takes plain letters, at most four on the right of the colon",
            "write each pair on its own: `{ё: е, ß: ss}`",
        )
    return old, new
