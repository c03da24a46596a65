"""The settings of a subword model, and the two presets."""

from attrs import frozen

from morphdsl.errors import MorphError


@frozen(kw_only=True)
class Recipe:
    """`published` is the plain mean of n-grams, with a fixed step, on the keys as they stand."""

    published: bool = False
    shortest: int = 3
    longest: int = 6
    epochs: int = 4
    step: float = 0.5
    rarity: float = 1.0
    ridge: float = 0.3
    centre_share: float = 0.5


PRESETS = {"default": Recipe(), "paper": Recipe(published=True, shortest=3, longest=6, epochs=20)}


def recipe_named(name: str) -> Recipe:
    if name not in PRESETS:
        raise MorphError(f"there is no preset `{name}`; choose from {', '.join(PRESETS)}")
    return PRESETS[name]
