"""The two ways to train a subword model."""

from attrs import frozen

from morphdsl.errors import MorphError


@frozen(kw_only=True)
class Recipe:
    """How to train, and on n-grams of which lengths.

    `plain` is the paper's model: the unweighted mean of a word's n-grams, with its case kept.
    """

    plain: bool
    shortest: int
    longest: int
    epochs: int


PRESETS = {
    "default": Recipe(plain=False, shortest=2, longest=6, epochs=5),
    "paper": Recipe(plain=True, shortest=3, longest=6, epochs=20),
}


def recipe_of(preset: str | Recipe) -> Recipe:
    if isinstance(preset, Recipe):
        return preset
    if preset not in PRESETS:
        raise MorphError(f"there is no preset `{preset}`; choose from {', '.join(PRESETS)}")
    return PRESETS[preset]
