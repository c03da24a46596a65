"""Finding rule files, and following their includes and word lists."""

from importlib.resources import files
from pathlib import Path

from attrs import define, field
from lark import Token

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.files.lists import read_pairs, read_words
from morphdsl.files.text import read_text
from morphdsl.language.diagnostics import Diagnostic, Source, Span
from morphdsl.language.syntax import Statement, parse, tokens, unquoted

DEEPEST_INCLUDE = 20
LARGEST_RULE_FILE = 2**20
LARGEST_RESOLVED_FILE = 8 * LARGEST_RULE_FILE


def bundled_folder() -> Path:
    return Path(str(files("morphdsl.rulesets")))


def bundled_names() -> list[str]:
    folder = bundled_folder()
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.morph"))


def find_rules(name: str | Path, beside: Path = Path()) -> Path:
    """The file of that name or, if there is none, the bundled one."""
    if (beside / name).exists():
        return beside / name
    bundled = bundled_names()
    if Path(name).as_posix() in bundled:
        return bundled_folder() / name
    hint = (
        did_you_mean(Path(name).as_posix().partition(".")[0] + ".morph", bundled)
        or "check the path"
    )
    raise MorphError(f"{name}: no such rule file; {hint} (bundled: {', '.join(bundled)})")


@define
class Loader:
    """Gathers the statements of a file and of those it includes, in reading order."""

    statements: list[Statement] = field(factory=list)
    problems: list[Diagnostic] = field(factory=list)
    lists: dict[Span, list[tuple[str, ...]]] = field(factory=dict)  # by `from "file"` statement
    files: list[Path] = field(factory=list)
    _open: list[Path] = field(factory=list)

    def load(self, source: Source, path: Path) -> str:
        """Read a file; return its text with everything that it refers to written in."""
        self.files.append(path.resolve())
        self._open.append(path.resolve())
        resolved, done = [], 0
        for statement in parse(source, self.problems):
            try:
                replacement = self._follow(statement, path.parent)
            except (MorphError, OSError, ValueError) as error:
                self.problems.append(
                    Diagnostic(
                        statement.span,
                        str(error),
                        "name a readable file, by its path from the folder of this one",
                    )
                )
                continue
            if replacement is not None:
                resolved += [source.text[done : statement.span.start], replacement]
                done = statement.span.end
        self._open.pop()
        return "".join([*resolved, source.text[done:]])

    def _follow(self, statement: Statement, folder: Path) -> str | None:
        tree = statement.tree
        if tree is not None and tree.data == "include":
            # It stands on both sides, so that no rule takes lines from another file.
            self.statements.append(statement)
            text = self._include(statement, unquoted(tokens(tree)[0]), folder)
            self.statements.append(statement)
            return text
        first = tree.children[0] if tree is not None else None
        if tree is None or not isinstance(first, Token) or first.type != "FROM_FILE":
            self.statements.append(statement)
            return None
        path = folder / unquoted(first)
        rows: list[tuple[str, ...]]
        if tree.data == "never":
            rows = list(read_pairs(path))
        else:
            rows = [(word,) for word in read_words(path).words]
        self.files.append(path.resolve())
        self.lists[statement.span] = [row for row in rows if '"' not in "".join(row)]
        self.statements.append(statement)
        quoted = [" ".join(f'"{word}"' for word in row) for row in self.lists[statement.span]]
        return f"{statement.keyword} " + ",\n        ".join(quoted) if quoted else ""

    def _include(self, statement: Statement, name: str, folder: Path) -> str:
        path = find_rules(name, folder)
        if path.resolve() in self._open:
            circle = [*self._open[self._open.index(path.resolve()) :], path]
            message = "these files include each other: " + " -> ".join(p.name for p in circle)
            fix = "remove this line; to build on a bundled file, give yours another name"
        elif len(self._open) > DEEPEST_INCLUDE:
            message = f"includes are nested more than {DEEPEST_INCLUDE} deep"
            fix = "include the files from the main one"
        elif path.resolve() in self.files:
            return ""
        else:
            shown = name if path.is_relative_to(bundled_folder()) else str(path)
            return self.load(Source(shown, read_text(path, LARGEST_RULE_FILE)), path)
        self.problems.append(Diagnostic(statement.span, message, fix))
        return ""
