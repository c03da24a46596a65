"""From statements to a checked rule set, with every mistake found in one pass."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.language import nodes
from morphdsl.language.classes import read_lexemes
from morphdsl.language.clauses import ClauseReader
from morphdsl.language.definitions import Definitions, PartOptions, Symbol
from morphdsl.language.diagnostics import MOST_SHOWN, RuleError, Source, Span, mistake
from morphdsl.language.entries import MOST_IN_A_SLOT, read_entry
from morphdsl.language.exclusive import yielding_to_exclusive
from morphdsl.language.keywords import NAME_SORTS
from morphdsl.language.loader import LARGEST_RULE_FILE, Loader, find_rules
from morphdsl.language.model import (
    TRANSITIVE,
    Capitalised,
    Entry,
    Excepted,
    Options,
    Rule,
    RuleSet,
    WordPair,
)
from morphdsl.language.named_files import read_rule_file
from morphdsl.language.pattern_reader import PatternReader
from morphdsl.language.spelling import Spelling
from morphdsl.language.tables import read_letter, read_letter_before, read_map, read_replacements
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
        self._never_forms: dict[WordPair, Span] = {}
        self._classes: list[str] = []
        self._listed = _listed_lexemes(loader.statements)
        self._ignored: list[Excepted] = []
        self._owner: Symbol | None = None  # the rule or definition that is being read
        self._warnings = Warnings()
        self._definitions = Definitions(_declarations(loader.statements))
        self._spelling = spelling or self._read_spelling()

    def rule_set(self, text: str) -> RuleSet:
        for statement in self._loader.statements:
            # Looking for a name that was meant is slow, and nobody reads so many messages.
            if len(self._problems) > len(self._loader.problems) + 2 * MOST_SHOWN:
                break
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
            rules=self._finished_rules(),
            never=self._never,
            never_forms=self._never_forms,
            text=text,
            files=tuple(self._loader.files),
            warnings=tuple(self._warnings.diagnostics(self._definitions)),
            unquoted=self._warnings.places("foreign-letter"),
            reread=partial(_rule_set, self._source, self._loader, text),
        )

    def _finished_rules(self) -> tuple[Rule, ...]:
        """The rules with their `allow` lines, and with what holds for the whole file."""
        rules = yielding_to_exclusive(self._rules.values())
        tests = [test for rule in rules for test in rule.tests()]
        # The words of `expect` and `reject` keep their capitals only where a rule can see them.
        respell = str if Capitalised() in tests else self._spelling.lower
        return tuple(
            evolve(
                rule,
                exceptions=(*rule.exceptions, *self._ignored),
                examples=tuple(example.respelled(respell) for example in rule.examples),
                allowed=self._warnings.allowed(Symbol("rule", rule.name)),
            )
            for rule in rules
        )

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
        """`lowercase`, `alike` and `decompose` hold for the whole file, so they are read first."""
        lowercase: list[tuple[str, str]] = []
        alike: list[tuple[str, str]] = []
        for statement in self._loader.statements:
            if isinstance(statement, nodes.Lowercase | nodes.Alike):
                replacements = alike if isinstance(statement, nodes.Alike) else lowercase
                with self._collecting_errors():
                    replacements += read_replacements(statement.table)
        present = set(map(type, self._loader.statements))
        spelling = Spelling(
            tuple(lowercase),
            without_marks=nodes.WithoutMarks in present,
            decomposed=nodes.Decompose in present,
        )
        return spelling.with_alike(alike)

    def _read_statement(self, statement: nodes.Statement) -> None:
        if isinstance(statement, nodes.Listing):
            self._resume_class(statement.name)
            return
        self._owner = _symbol_of(statement)
        if self._owner and self._owner.sort == "rule":
            # Even a faulty rule gets a place, so that the lines under it are still checked.
            name = self._owner.name
            self._rules.setdefault(name, Rule("attract", name, statement.span))
            if statement.keyword == "class":
                self._classes.append(name)
        match statement:
            case nodes.Language():
                self._set_language(statement.code)
            case nodes.Definition():
                self._define(statement)
            case nodes.Rule() | nodes.Class():
                self._add_rule(statement)
            case nodes.Transitive():
                self._add_transitive(statement)
            case nodes.Ignore():
                words = self._clause_reader().excepted_words(statement.words)
                self._ignored.append(Excepted(words, statement.span))
            case nodes.Never():
                for pair in self._clause_reader().never_pairs(statement):
                    self._never[pair] = statement.span
            case nodes.NeverForms():
                for pair in self._clause_reader().never_forms(statement):
                    self._never_forms[pair] = statement.span

    def _resume_class(self, name: nodes.Name) -> None:
        """The class has read these lexemes already. Lines under them belong to it."""
        if name.text in self._classes:
            self._owner = Symbol("rule", name.text)
            return
        self._owner = Symbol("rule", "")
        self._rules.setdefault("", Rule("attract", "", name.span))
        raise mistake(
            name.span,
            f"no class above is called `{name.text}`",
            did_you_mean(name.text, self._classes)
            or f"to list the forms of single words, write `paradigm {name.text}: go, went, gone`",
        )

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
        if statement.sort in ("letter", "part"):
            self._check_capital(symbol, name.span)
        reader = self._pattern_reader()
        match statement:
            case nodes.SetDefinition():
                self._definitions.sets[name.text] = reader.pattern(statement.members)
            case nodes.MapDefinition():
                self._definitions.maps[name.text] = read_map(statement, reader)
            case nodes.LetterDefinition():
                self._definitions.letters[name.text] = read_letter(statement, reader)
            case nodes.BeforeDefinition():
                self._definitions.letters[name.text] = read_letter_before(statement, reader)
            case nodes.PartDefinition():
                self._definitions.parts[name.text] = _part_options(statement.options, reader)

    def _check_capital(self, symbol: Symbol, span: Span) -> None:
        if len(symbol.name) != 1 or not symbol.name.isupper():
            use = "endings such as `lAr`" if symbol.sort == "letter" else "`A`, or `A1` and `A2`"
            fix = f"write `{symbol.sort} A = ...`, and then {use}"
            raise mistake(span, f"a {symbol.sort}'s name is one capital", fix)
        letter = self._definitions.declared.get(Symbol("letter", symbol.name))
        if symbol.sort == "part" and letter:
            message = f"`{symbol.name}` is also a letter, at {letter}"
            raise mistake(span, message, "choose another capital")

    def _add_rule(self, statement: nodes.Rule | nodes.Class) -> None:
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
        rule = self._rules[name] = Rule(statement.kind, name, statement.span)
        lexemes = None
        if isinstance(statement, nodes.Class):
            lexemes = read_lexemes(statement, self._listed.get(name, []), reader, self._problems)
        entries = []
        for entry in statement.entries:
            with self._collecting_errors():
                entries += self._entries(entry, rule, lexemes)
        self._rules[name] = evolve(rule, entries=tuple(entries))

    def _entries(self, node: nodes.Entry, rule: Rule, lexemes: Options | None) -> list[Entry]:
        entries = read_entry(node, rule.kind, self._pattern_reader(), lexemes)
        clauses = self._clause_reader()
        conditions = tuple(clauses.condition(one, rule, entries) for one in node.conditions)
        return [evolve(entry, conditions=conditions) for entry in entries]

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
        case nodes.Rule() | nodes.Class():
            return Symbol("rule", statement.name.text)
        case nodes.Transitive():
            return Symbol("rule", TRANSITIVE)
        case nodes.Unparsed():
            if statement.name and statement.keyword in NAME_SORTS:
                return Symbol(NAME_SORTS[statement.keyword], statement.name.text)
            return Symbol("rule", "")  # It may be a rule, so clauses below it are not errors.
    return None


def _part_options(node: nodes.Patterns | nodes.AnyLetters, reader: PatternReader) -> PartOptions:
    if isinstance(node, nodes.AnyLetters):
        return PartOptions(None, node.may_be_empty)
    texts = reader.texts(node)
    if not 0 < len(texts) <= MOST_IN_A_SLOT:
        message = f"a part has from 1 to {MOST_IN_A_SLOT:,} choices"
        raise mistake(node.span, message, "write `any letters`, or split it into two parts")
    return PartOptions(tuple(texts), "" in texts)


def _listed_lexemes(statements: list[nodes.Statement]) -> dict[str, list[nodes.WordList]]:
    """The lexemes that are listed for each class, anywhere in the file or its includes."""
    listed: dict[str, list[nodes.WordList]] = {}
    for statement in statements:
        if isinstance(statement, nodes.Listing):
            listed.setdefault(statement.name.text, []).extend(statement.lexemes)
    return listed


def _declarations(statements: list[nodes.Statement]) -> dict[Symbol, Span]:
    """Where each set, map, letter and part is first named, even in a faulty definition."""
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
