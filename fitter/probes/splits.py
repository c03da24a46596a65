"""Training, development and test data, kept apart."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from fitter.datasets import find_dataset, known_datasets
from morphdsl.errors import MorphError

Example = TypeVar("Example")

_DEV_EVERY = 10  # Without development data, every tenth training example is set aside.


def find_split(corpus: str, language: str | None, split: str) -> str:
    """The name of a public dataset, such as woz-de-train."""
    name = f"{corpus}-{language}-{split}".lower()
    if name in known_datasets():
        return name
    known = {name.split("-")[1] for name in known_datasets() if name.startswith(f"{corpus}-")}
    cause = f"there is no dataset {name}" if language else "no data are named"
    raise MorphError(
        f"{cause}; give --language with one of {', '.join(sorted(known))}, "
        "or your own files as --train and --test"
    )


def read_splits(
    read: Callable[[Path], list[Example]],
    train: str | Path,
    dev: str | Path | None,
    test: str | Path,
    noun: str,
) -> tuple[tuple[list[Example], list[Example], list[Example]], tuple[str, ...]]:
    """The three parts, and notes on them. Without `dev`, a part of `train` takes its place."""

    def examples(name: str | Path) -> list[Example]:
        found = read(find_dataset(name))
        if not found:
            raise MorphError(f"{name}: holds no {noun}s; is it the right file?")
        return found

    training, testing = examples(train), examples(test)
    if dev:
        development = examples(dev)
        note = f"Training on {train}, stopping early by {dev}"
    elif len(training) < 2:
        raise MorphError(f"{train}: holds one {noun}, too few to set some aside; give --dev too")
    else:
        development = training[::_DEV_EVERY]
        del training[::_DEV_EVERY]
        note = f"Training on {train}, stopping early by a tenth of it that is set aside"
    if testing in (training, development) or find_dataset(train).samefile(find_dataset(test)):
        raise MorphError(f"{test}: is also used in training; give --test data of its own")
    return (training, development, testing), (f"{note}, testing on {test}.",)
