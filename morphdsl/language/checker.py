"""From statements to a checked rule set, with every mistake found in one pass."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve

from morphdsl.errors import MorphError
from morphdsl.language import nodes
from morphdsl.language.clauses import ClauseReader
from morphdsl.language.definitions import Definitions, Symbol
from morphdsl.language.diagnostics import RuleError, Source, Span, mistake
from morphdsl.language.entries import read_entry
from morphdsl.language.keywords import NAME_SORTS
from morphdsl.language.loader import LARGEST_RULE_FILE, Loader, find_rules
from morphdsl.language.model import TRANSITIVE, Excepted, Rule, RuleSet, WordPair
from morphdsl.language.named_files import read_rule_file
from morphdsl.language.pattern_reader import PatternReader
from morphdsl.language.spelling import Spelling
from morphdsl.language.tables import read_letter, read_map, read_replacements
from morphdsl.language.warnings import Warnings

MOST_RULES = 2_000

_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]+)*")


def load_rules(name: str | Path, *, largest: int = LARGEST_RULE_FILE) -> RuleSet:
    """Read and check a rule file, given its path or a bundled name such as `ru.morph`."""
    path = find_rules(name)
    return _check(read_rule_file(str(name), path, largest), path)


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
    return _rule_set(source, loader, text)


def _rule_set(
    source: Source, loader: Loader, text: str, spelling: Spelling | None = None
) -> RuleSet:
    return _Checker(source, loader, spelling).rule_set(text)


class _Checker:
    def __init__(self, source: Source, loader: Loader, spelling: Spelling | None) -> None:
        self._source = source
        self._loader = loader
        self._problems = list(loader.problems)
        self._language = ""
        self._rules: dict[str, Rule] = {}
        self._never: dict[WordPair, Span] = {}
        self._ignored: list[Excepted] = []
        self._owner: Symbol | None = None  # the rule or definition that is being read
        self._warnings = Warnings()
        self._definitions = Definitions(_declarations(loader.statements))
        self._spelling = spelling or self._read_spelling()

    def rule_set(self, text: str) -> RuleSet:
        for statement in self._loader.statements:
            with self._collecting_errors():
                if isinstance(statement, nodes.Clause):
                    self._read_clause(statement)
                else:
                    self._read_statement(statement)
        if self._problems:
            raise RuleError(self._problems)
        if not self._language:
            raise mistake(
                Span(self._source, 0, 0),
                "the file does not name its language",
                "start it with a line such as `language de`",
            )
        return RuleSet(
            name=self._source.name,
            language=self._language,
            spelling=self._spelling,
            rules=tuple(self._finished(rule) for rule in self._rules.values()),
            never=self._never,
            text=text,
            files=tuple(self._loader.files),
            warnings=tuple(self._warnings.diagnostics(self._definitions)),
            unquoted=self._warnings.places("foreign-letter"),
            reread=partial(_rule_set, self._source, self._loader, text),
        )

    def _finished(self, rule: Rule) -> Rule:
        """The rule with its `allow` lines, and with the `ignore` lines of the whole file."""
        allowed = self._warnings.allowed(Symbol("rule", rule.name))
        return evolve(rule, exceptions=(*rule.exceptions, *self._ignored), allowed=allowed)

    @contextmanager
    def _collecting_errors(self) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            self._problems.extend(error.diagnostics)

    def _pattern_reader(self) -> PatternReader:
        return PatternReader(self._spelling, self._definitions, self._warnings, self._owner)

    def _clause_reader(self) -> ClauseReader:
        return ClauseReader(self._pattern_reader(), self._rules, self._loader.lists)

    def _read_spelling(self) -> Spelling:
        """`lowercase` and `alike` hold for the whole file, so they are read first."""
        lowercase: list[tuple[str, str]] = []
        alike: list[tuple[str, str]] = []
        for statement in self._loader.statements:
            if isinstance(statement, nodes.Lowercase | nodes.Alike):
                replacements = alike if isinstance(statement, nodes.Alike) else lowercase
                with self._collecting_errors():
                    replacements += read_replacements(statement.table)
        lower = Spelling(tuple(lowercase)).lower
        return Spelling(tuple(lowercase), tuple((lower(old), lower(new)) for old, new in alike))

    def _read_statement(self, statement: nodes.Statement) -> None:
        self._owner = _symbol_of(statement)
        if self._owner and self._owner.sort == "rule":
            # Even a faulty rule gets a place, so that the lines under it are still checked.
            name = self._owner.name
            self._rules.setdefault(name, Rule("attract", name, statement.span))
        match statement:
            case nodes.Language():
                self._set_language(statement.code)
            case nodes.Definition():
                self._define(statement)
            case nodes.Rule():
                self._add_rule(statement)
            case nodes.Transitive():
                self._add_transitive(statement)
            case nodes.Ignore():
                words = self._clause_reader().excepted_words(statement.words)
                self._ignored.append(Excepted(words, statement.span))
            case nodes.Never():
                for pair in self._clause_reader().never_pairs(statement):
                    self._never[pair] = statement.span

    def _read_clause(self, clause: nodes.Clause) -> None:
        if isinstance(clause, nodes.UnparsedClause):
            return
        owner = self._owner
        if owner and isinstance(clause, nodes.Allow):
            self._warnings.allow(clause, owner)
        elif owner and _takes_clause(owner, clause):
            self._rules[owner.name] = self._clause_reader().add_to(self._rules[owner.name], clause)
        else:
            raise mistake(
                clause.span,
                f"this `{clause.keyword}` line belongs to no rule",
                "move it under the `paradigm`, `attract` or `repel` rule that it is for",
            )

    def _set_language(self, code: nodes.Name) -> None:
        language = code.text.lower()
        if not _LANGUAGE_CODE.fullmatch(language):
            message = f"`{code.text}` is not a language code"
            raise mistake(code.span, message, "use its ISO 639 code, such as `de`")
        if self._language and self._language != language:
            message = f"the language is already `{self._language}`"
            raise mistake(code.span, message, "keep one language to a file and its includes")
        self._language = language

    def _define(self, statement: nodes.Definition) -> None:
        name = statement.name
        symbol = Symbol(statement.sort, name.text)
        first = self._definitions.declared[symbol]
        if first != name.span:
            message = f"{symbol} is already defined at {first}"
            raise mistake(name.span, message, "rename one of them")
        reader = self._pattern_reader()
        match statement:
            case nodes.SetDefinition():
                self._definitions.sets[name.text] = reader.pattern(statement.members)
            case nodes.MapDefinition():
                self._definitions.maps[name.text] = read_map(statement, reader)
            case nodes.LetterDefinition():
                self._definitions.letters[name.text] = read_letter(statement, reader)

    def _add_rule(self, statement: nodes.Rule) -> None:
        name = statement.name.text
        if name == TRANSITIVE:
            message = f"a rule cannot be called `{name}`"
            raise mistake(statement.span, message, "choose another name")
        first = self._rules[name].span
        if first != statement.span:
            message = f"there is already a rule called `{name}` at {first}"
            raise mistake(statement.name.span, message, "rename one of them")
        self._check_rule_count(statement.span)
        reader = self._pattern_reader()
        entries = []
        for entry in statement.entries:
            with self._collecting_errors():
                entries.append(read_entry(entry, statement.kind, reader))
        self._rules[name] = Rule(statement.kind, name, statement.span, tuple(entries))

    def _add_transitive(self, statement: nodes.Transitive) -> None:
        if statement.kind != "repel":
            message = "only repulsion is passed on"
            raise mistake(statement.span, message, "write `repel transitively`")
        self._check_rule_count(statement.span)
        self._rules[TRANSITIVE] = evolve(self._rules[TRANSITIVE], kind="repel")

    def _check_rule_count(self, span: Span) -> None:
        if len(self._rules) == MOST_RULES + 1:  # Only the first rule too many is reported.
            raise mistake(span, f"there are more than {MOST_RULES:,} rules", "merge some with `;`")


def _symbol_of(statement: nodes.Statement) -> Symbol | None:
    """The rule or definition that a statement begins, and that the clauses below belong to."""
    match statement:
        case nodes.Definition():
            return Symbol(statement.sort, statement.name.text)
        case nodes.Rule():
            return Symbol("rule", statement.name.text)
        case nodes.Transitive():
            return Symbol("rule", TRANSITIVE)
        case nodes.Unparsed():
            if statement.name and statement.keyword in NAME_SORTS:
                return Symbol(NAME_SORTS[statement.keyword], statement.name.text)
            return Symbol("rule", "")  # It may be a rule, so clauses below it are not errors.
    return None


def _declarations(statements: list[nodes.Statement]) -> dict[Symbol, Span]:
    """Where each set, map and letter is first named, even in a faulty definition."""
    declared: dict[Symbol, Span] = {}
    for statement in statements:
        if isinstance(statement, nodes.Definition | nodes.Unparsed) and statement.name:
            symbol = _symbol_of(statement)
            if symbol and symbol.sort != "rule":
                declared.setdefault(symbol, statement.name.span)
    return declared


def _takes_clause(owner: Symbol, clause: nodes.Clause) -> bool:
    """Only rules have conditions, exceptions and examples. `repel transitively` has examples."""
    if owner.sort != "rule":
        return False
    return owner.name != TRANSITIVE or isinstance(clause, nodes.Example)
