"""What an editor needs to know about the language itself."""

import re
from functools import cache
from importlib.resources import files

from morphdsl.language.keywords import USAGE
from morphdsl.language.loader import bundled_folder, bundled_names


def textmate_grammar() -> str:
    """The JSON that colours a rule file, in VS Code and in the browser."""
    return _grammar_file("vscode/morph.tmLanguage.json")


def statement_usage() -> dict[str, str]:
    """For each keyword that starts a line, a phrase with examples between backticks."""
    return dict(USAGE)


@cache
def grammar_words() -> frozenset[str]:
    """Every word that the grammar has in quotation marks or in an expression, and so may mean."""
    grammar = re.sub(r"(?m)^//.*", "", _grammar_file("morph.lark"))
    terminals = " ".join(re.findall(r'"\w+"|/.+/', grammar))
    return frozenset(re.findall(r"(?<!\\)[a-z]{2,}", terminals))


def bundled_rules() -> dict[str, str]:
    """The text of each bundled rule file, by the code of its language."""
    names = [name for name in bundled_names() if "/" not in name]
    folder = bundled_folder()
    return {name.removesuffix(".morph"): (folder / name).read_text("utf-8") for name in names}


def _grammar_file(name: str) -> str:
    return files("morphdsl.grammar").joinpath(name).read_text(encoding="utf-8")
