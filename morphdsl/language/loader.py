"""Finding rule files, and following their includes and word lists."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from attrs import define, field

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.files.lists import read_pairs, read_words
from morphdsl.language import nodes
from morphdsl.language.diagnostics import Diagnostic, Source
from morphdsl.language.named_files import check_list, read_rule_file
from morphdsl.language.parser import parse

DEEPEST_INCLUDE = 20
LARGEST_RULE_FILE = 2**20
LARGEST_RESOLVED_FILE = 8 * LARGEST_RULE_FILE

ListedRows = dict[nodes.FromFile, list[tuple[str, ...]]]  # the words or pairs in each named file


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
    with_suffix = Path(name).as_posix().partition(".")[0] + ".morph"
    hint = did_you_mean(with_suffix, bundled) or "check the path"
    raise MorphError(f"{name}: no such rule file; {hint} (bundled: {', '.join(bundled)})")


@define
class Loader:
    """Gathers the statements of a file and of those it includes, in reading order."""

    statements: list[nodes.Statement] = field(factory=list)
    problems: list[Diagnostic] = field(factory=list)
    lists: ListedRows = field(factory=dict)
    files: list[Path] = field(factory=list)
    _open: list[Path] = field(factory=list)  # the chain of includes that is being read

    def load(self, source: Source, path: Path) -> str:
        """Read a file; return its text with everything that it refers to written in."""
        self.files.append(path.resolve())
        self._open.append(path.resolve())
        resolved: list[str] = []
        copied_to = 0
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
                resolved += [source.text[copied_to : statement.span.start], replacement]
                copied_to = statement.span.end
        self._open.pop()
        return "".join([*resolved, source.text[copied_to:]])

    def _follow(self, statement: nodes.Statement, folder: Path) -> str | None:
        """Keep a statement. If it names a file, return the text that can stand in its place."""
        replacement = None
        match statement:
            case nodes.Include():
                # An `include` ends the rule above it. It is kept both before and after the
                # included statements, so that no rule takes clauses from another file.
                self.statements.append(statement)
                replacement = self._include(statement, folder)
            case nodes.Never(pairs=nodes.FromFile() as file):
                check_list(folder / file.path, folder)
                pairs = read_pairs(folder / file.path)
                replacement = self._keep_list(statement, file, folder, pairs)
            case (
                nodes.Except(words=nodes.FromFile() as file)
                | nodes.Ignore(words=nodes.FromFile() as file)
            ):
                check_list(folder / file.path, folder)
                words = [(word,) for word in read_words(folder / file.path).words]
                replacement = self._keep_list(statement, file, folder, words)
        self.statements.append(statement)
        return replacement

    def _keep_list(
        self,
        statement: nodes.Statement,
        file: nodes.FromFile,
        folder: Path,
        rows: Iterable[tuple[str, ...]],
    ) -> str:
        """Keep the rows of a list; return the statement with them written in."""
        self.files.append((folder / file.path).resolve())
        # A rule file has no way to write a word that holds a quotation mark.
        self.lists[file] = [row for row in rows if '"' not in "".join(row)]
        if not self.lists[file]:
            return ""
        lines = [_quoted(row) for row in self.lists[file]]
        return f"{statement.keyword} " + ",\n        ".join(lines)

    def _include(self, statement: nodes.Include, folder: Path) -> str:
        name = statement.file.text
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
            return self.load(read_rule_file(shown, path, LARGEST_RULE_FILE), path)
        self.problems.append(Diagnostic(statement.span, message, fix))
        return ""


def _quoted(words: tuple[str, ...]) -> str:
    return " ".join(f'"{word}"' for word in words)
