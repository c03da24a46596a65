"""The settings of a fit, and the two presets."""

from typing import Any

from attrs import Attribute, evolve, field, fields, frozen

from fitter.arguments import as_builtin
from fitter.fitting.methods import METHODS
from morphdsl.errors import MorphError

LARGEST_BATCH = 1024

# These are the defaults of the settings that are None. With rules or gold files the maps do most of
# the work, so the kernel is gentle. With plain lists alone it is all there is, so it is firm.
GENTLE = {
    "epochs": 3,
    "attract_margin": 0.7,
    "keep": 0.8,
    "learning_rate": 0.015,
    "random_negatives": 1.0,
}
FIRM = {
    "epochs": 7,
    "attract_margin": 1.0,
    "keep": 0.2,
    "learning_rate": 0.016,
    "random_negatives": 0.0,
}


def _number(kind: type, default: float | None, low: float, high: float, help: str) -> Any:
    """A field that is also a flag and a key of fitter.toml. The kind is int or float."""

    def check(_: object, attribute: "Attribute[Any]", value: Any) -> None:
        is_number = isinstance(value, kind | int) and not isinstance(value, bool)
        if value is not default and not (is_number and low <= value <= high):
            raise MorphError(
                f"{attribute.name.replace('_', '-')} is {value!r}, but it must be a "
                f"{'number' if kind is float else 'whole number'} from {low:,} to {high:,}"
            )

    metadata = {"help": help, "kind": kind, "range": (low, high)}
    return field(default=default, converter=as_builtin, validator=check, metadata=metadata)


def _switch(default: bool, help: str) -> Any:
    def check(_: object, attribute: "Attribute[Any]", value: Any) -> None:
        if not isinstance(value, bool):
            name = attribute.name.replace("_", "-")
            raise MorphError(f"{name} is {value!r}, but it must be true or false")

    metadata = {"help": help, "kind": bool}
    return field(default=default, converter=as_builtin, validator=check, metadata=metadata)


def _check_method(_: object, __: object, value: str) -> None:
    if value not in METHODS:
        raise MorphError(f"there is no method `{value}`; choose from {', '.join(METHODS)}")


@frozen(kw_only=True)
class Settings:
    method: str = field(
        default="attract-repel",
        validator=_check_method,
        metadata={
            "help": "ATTRACT-REPEL, or one of the paper's baselines.",
            "kind": tuple(METHODS),
        },
    )
    epochs: int | None = _number(int, None, 1, 10_000, "Passes over the pairs.")
    batch_size: int = _number(int, 32, 1, LARGEST_BATCH, "Pairs in a mini-batch.")
    attract_margin: float | None = _number(
        float, None, 0, 2, "How much nearer a partner must be than a negative."
    )
    repel_margin: float = _number(float, 0.0, 0, 2, "How much farther an opposite must be.")
    keep: float | None = _number(float, None, 0, 1000, "λ: the pull towards the initial vector.")
    learning_rate: float | None = _number(float, None, 0, 10, "AdaGrad's rate.")
    random_negatives: float | None = _number(
        float, None, 0, 1, "The share of negatives drawn at random."
    )
    partners: int = _number(
        int, 2, 0, 10_000, "Partners sampled for a word in a paradigm; 0 for all."
    )
    shard_pairs: int = _number(
        int, 50_000, 100, 10**6, "Pairs that are trained, and batched, together."
    )
    vet: bool = _switch(True, "Drop rule-made pairs whose vectors are unrelated.")
    generalise: bool = _switch(True, "Move every word by two maps learnt from the rules' pairs.")
    attract_only: bool = _switch(False, "Ignore the repel pairs (the paper's MFit-A).")
    normalize: bool = _switch(False, "Give every row length 1, as the paper does.")
    seed: int = _number(int, 0, 0, 2**63 - 1, "The same seed gives the same bytes.")
    threads: int | None = _number(int, None, 1, 1024, "Threads to use.  [default: every core]")

    @property
    def learns_from_pairs(self) -> bool:
        """Whether the whitening map is needed, to apply it or to vet attract pairs with it."""
        return METHODS[self.method].uses_maps and (self.generalise or self.vet)

    def completed(self, lists_alone: bool) -> "Settings":
        """The settings with a value for each that depends on the constraints and was not given."""
        defaults: dict[str, Any] = FIRM if lists_alone else GENTLE
        missing = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        return evolve(self, **missing)

    @classmethod
    def preset(cls, name: str = "default", **changes: Any) -> "Settings":
        """`default` or `paper`, with any settings changed."""
        if name not in PRESETS:
            raise MorphError(f"there is no preset `{name}`; choose from {', '.join(PRESETS)}")
        return evolve(PRESETS[name], **changes)


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        epochs=10,
        batch_size=50,
        attract_margin=0.6,
        repel_margin=0.0,
        keep=1e-9,
        learning_rate=0.05,
        random_negatives=0.5,
        partners=0,
        shard_pairs=4000,
        vet=False,
        generalise=False,
    ),
}
SETTING_NAMES = tuple(setting.name for setting in fields(Settings))
