"""The commented file that a new language starts from."""

from importlib.resources import files

from morphdsl.errors import MorphError
from morphdsl.language.checker import LANGUAGE_CODE


def starter_rules(language: str) -> str:
    if not LANGUAGE_CODE.fullmatch(language.lower()):
        raise MorphError(f"`{language}` is not a language code; use its ISO 639 code, such as `sv`")
    template = files(__package__).joinpath("starter.template").read_text(encoding="utf-8")
    return template.replace("@CODE@", language.lower())
