"""Filling in the templates. Every value is escaped, so a word can never become markup."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fitter.report import charts
from morphdsl.errors import counted

# Hebrew, Arabic and the other scripts that run from right to left.
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_RUN = f"[{_RIGHT_TO_LEFT}][{_RIGHT_TO_LEFT}\u200c\u200d]*"
_RIGHT_TO_LEFT_WORD = re.compile(f"{_RUN}(?:[-‐'’]{_RUN})*")  # A word may have a hyphen inside it.


def render(template: str, **values: Any) -> str:
    return _environment.get_template(f"{template}.html").render(values)


def isolated(text: str) -> Markup:
    """Text in which right-to-left words keep their places among the others."""
    pieces = re.split(f"({_RIGHT_TO_LEFT_WORD.pattern})", text)
    pieces[1::2] = [Markup("<bdi>{}</bdi>").format(word) for word in pieces[1::2]]
    return Markup().join(pieces)


def prose(message: str) -> Markup:
    """One of the library's messages, with what stands between backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(isolated(message))))


def sentence(message: str) -> Markup:
    """The same with a capital and a full stop. A file's name at the start stays as it is."""
    if re.match("[a-z]+,? ", message):
        message = message[0].upper() + message[1:]
    return prose(message if message.endswith((".", "?", ":")) else f"{message}.")


def _file_and_line(place: object) -> tuple[str, int]:
    name, line, _ = str(place).rsplit(":", 2)
    return name, int(line)


_FILTERS: dict[str, Callable[..., Any]] = {
    "counted": counted,
    "figure": "{:,}".format,
    "file_and_line": _file_and_line,
    "isolated": isolated,
    "prose": prose,
    "sentence": sentence,
}
_environment = Environment(
    loader=PackageLoader("fitter.ui"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters.update(_FILTERS)
_environment.globals.update(charts=charts, right_to_left_word=_RIGHT_TO_LEFT_WORD.pattern)
