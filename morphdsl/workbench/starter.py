"""The commented file that a new language starts from."""

from importlib.resources import files

from morphdsl.language.checker import language_code


def starter_rules(language: str) -> str:
    template = files(__package__).joinpath("starter.template").read_text(encoding="utf-8")
    return template.replace("@CODE@", language_code(language))
