"""What a run is asked to do: from flags, then from fitter.toml."""

import logging
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import field, fields, frozen
from attrs.converters import optional

from fitter.fitting.settings import SETTING_NAMES, Settings
from morphdsl.errors import MorphError, did_you_mean
from morphdsl.files import read_text

CONFIG = Path("fitter.toml")

_LISTS = ("attract", "repel", "lexicon", "eval", "without")
_SWITCHES = ("force", "inflect", "skip_unwritable")


def _path(name: str | Path) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111 - Path's own fails on `~x.vec`


def _paths(names: Iterable[str | Path]) -> tuple[Path, ...]:
    return tuple(map(_path, [names] if isinstance(names, str | Path) else names))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@frozen(kw_only=True)
class RunOptions:
    """The flags of `fitter run`."""

    vectors: Path | None = field(default=None, converter=optional(_path))
    rules: Path | None = field(default=None, converter=optional(_path))
    constraints: Path | None = field(default=None, converter=optional(_path))
    without: tuple[str, ...] = field(default=(), converter=_names)
    attract: tuple[Path, ...] = field(default=(), converter=_paths)
    repel: tuple[Path, ...] = field(default=(), converter=_paths)
    lexicon: tuple[Path, ...] = field(default=(), converter=_paths)
    inflect: bool = False
    output: Path | None = field(default=None, converter=optional(_path))
    to: Literal["fasttext", "spacy"] | None = None
    save_constraints: Path | None = field(default=None, converter=optional(_path))
    report: Path | None = field(default=None, converter=optional(_path))
    eval: tuple[Path, ...] = field(default=(), converter=_paths)
    counts: Path | None = field(default=None, converter=optional(_path))
    key_pattern: str | None = None
    language: str | None = None
    limit: int | None = None
    format: Literal["auto", "gensim"] = "auto"
    vocab: Path | None = field(default=None, converter=optional(_path))
    skip_unwritable: bool = False
    force: bool = False
    settings: Settings = field(factory=Settings)


def gather_options(flags: Mapping[str, Any], config: Path = CONFIG) -> RunOptions:
    """Options from the flags that were given, and for the rest from the file, if it exists."""
    stored = _read_config(config) if config.exists() else {}
    # A file that came with someone's folder must not be able to overwrite the user's files.
    if stored.pop("force", False) and "force" not in flags:
        logging.getLogger("fitter").warning(
            f"warning: {config}: `force` is ignored; only the flag --force allows overwriting"
        )
    if "rules" in flags or "constraints" in flags:  # Either flag replaces both stored keys.
        stored.pop("rules", None)
        stored.pop("constraints", None)
    return _options({**stored, **flags})


def _options(values: dict[str, Any]) -> RunOptions:
    changes = {name: values.pop(name) for name in SETTING_NAMES if name in values}
    settings = Settings.preset(values.pop("preset", "default"), **changes)
    return RunOptions(settings=settings, **values)


def _read_config(path: Path) -> dict[str, Any]:
    text = read_text(path, 2**20)
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise MorphError(
            f"{path}: {error}; write one setting a line, such as epochs = 5, and put paths in "
            "single quotes: vectors = 'my.vec'"
        ) from error
    values = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        try:
            _check_entry(name, value)
        except MorphError as error:
            found = re.search(rf"^[ \t\[\"']*{re.escape(key)}\b", text, re.MULTILINE)
            line = text.count("\n", 0, found.start()) + 1 if found else 1
            raise MorphError(f"{path}: line {line}: {error}") from error
        values[name] = value
    return values


def _check_entry(name: str, value: object) -> None:
    known = [option.name for option in fields(RunOptions) if option.name != "settings"]
    known += ["preset", *SETTING_NAMES]
    if name not in known:
        hint = (
            did_you_mean(name, known)
            or "the settings are the flags of `fitter run`, with no [section]"
        )
        raise MorphError(f"there is no setting `{name}`; {hint}")
    if name in SETTING_NAMES:
        _options({name: value})
        return
    if name in _SWITCHES:
        is_valid, wanted = isinstance(value, bool), "true or false"
    elif name == "limit":
        is_valid, wanted = type(value) is int and value > 0, "a whole number above 0"
    elif name == "to":
        is_valid, wanted = value in ("fasttext", "spacy"), "'fasttext' or 'spacy'"
    elif name == "format":
        # A file that came with someone's folder must not be able to ask for unpickling.
        is_valid, wanted = (
            value == "auto",
            "'auto'; only the flag --format can allow gensim's pickles",
        )
    else:
        items = value if name in _LISTS and isinstance(value, list) else [value]
        is_valid = all(isinstance(item, str) and item and "\0" not in item for item in items)
        wanted = "text in quotes"
    if not is_valid:
        raise MorphError(f"{name} is {value!r}, but it must be {wanted}")
    if name == "preset":
        _options({name: value})
