"""Reading files through the library that they belong to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fitter.vectors import Vectors
from morphdsl.errors import MorphError, import_extra

PICKLE_MAGICS = tuple(bytes([0x80, protocol]) for protocol in range(2, 6))


def read_gensim(path: Path, limit: int | None) -> Vectors:
    """Unpickles the file, which runs whatever code it holds."""
    utils = import_extra("gensim.utils", "gensim", "--format gensim")
    with as_bad_input(path, "a gensim model"):
        model = utils.SaveLoad.load(str(path.resolve()))
        model = getattr(model, "wv", model)
        words, matrix = model.index_to_key[:limit], model.vectors[:limit]
    return Vectors.from_arrays(words, matrix)


@contextmanager
def as_bad_input(path: Path, what: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # These libraries raise errors of many types on a damaged file.
        raise MorphError(f"{path}: cannot be read as {what} ({error!r}); is it whole?") from error
