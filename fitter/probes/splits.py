"""Training, development and test data, kept apart."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from fitter.datasets import find_dataset, known_datasets
from morphdsl.errors import MorphError

Example = TypeVar("Example")

_ASIDE = 10  # one example in so many


def find_split(corpus: str, language: str | None, split: str) -> str:
    """The name of a public dataset, such as woz-de-train."""
    if (name := f"{corpus}-{language}-{split}".lower()) in known_datasets():
        return name
    known = {name.split("-")[1] for name in known_datasets() if name.startswith(f"{corpus}-")}
    cause = f"there is no dataset {name}" if language else "no data are named"
    raise MorphError(
        f"{cause}; give --language with one of {', '.join(sorted(known))}, "
        "or your own files as --train and --test"
    )


def set_aside(
    read: Callable[[Path], list[Example]],
    train: str | Path,
    dev: str | Path | None,
    test: str | Path,
    noun: str,
) -> tuple[tuple[list[Example], list[Example], list[Example]], tuple[str, ...]]:
    """The three parts, and notes on them. Without `dev`, a part of `train` takes its place."""

    def examples(name: str | Path) -> list[Example]:
        if not (found := read(find_dataset(name))):
            raise MorphError(f"{name}: holds no {noun}s; is it the right file?")
        return found

    training, testing = examples(train), examples(test)
    if dev:
        stopping, note = examples(dev), f"Training on {train}, stopping early by {dev}"
    elif len(training) < 2:
        raise MorphError(f"{train}: holds one {noun}, too few to set some aside; give --dev too")
    else:
        stopping, training = training[::_ASIDE], training.copy()
        del training[::_ASIDE]
        note = f"Training on {train}, stopping early by a tenth of it that is set aside"
    if testing in (training, stopping) or find_dataset(train).samefile(find_dataset(test)):
        raise MorphError(f"{test}: is also used in training; give --test data of its own")
    return (training, stopping, testing), (f"{note}, testing on {test}.",)
