"""Public datasets by name. This is the only module that touches the network."""

import hashlib
import logging
import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from attrs import frozen

from morphdsl.errors import MorphError, did_you_mean
from morphdsl.files import write_text

_HOST = "https://raw.githubusercontent.com/"


@frozen
class Dataset:
    """A row of datasets.tsv."""

    name: str
    local: str  # under $MORPH_DATA
    source: str  # repository, commit and path
    sha256: str
    # A treebank that is published without splits is cut in three. This is 1 for its sentences
    # 1, 4, 7 and so on, and 2 for 2, 5, 8. The hash is then that of the part.
    third: str = ""

    def on_disk(self) -> Path | None:
        """The copy under $MORPH_DATA, packed or not, if there is one."""
        root = os.environ.get("MORPH_DATA")
        if not root:
            return None
        for local in (self.local, self.local.removesuffix(".xz")):
            path = Path(root).expanduser() / local
            if path.is_file():
                return path
        return None

    def cached(self) -> Path:
        import pooch

        return Path(pooch.os_cache("morphdsl")) / self.local.removesuffix(".xz")

    def download(self) -> Path:
        import pooch

        url, path = _HOST + self.source, self.cached()
        if not path.exists():
            logging.getLogger("fitter").info("downloading %s from %s", self.name, url)
        # pooch's logger prints by itself, so it is silenced for this call.
        pooch_logger = pooch.get_logger()
        was_disabled, pooch_logger.disabled = pooch_logger.disabled, True
        try:
            if not self.third:
                pooch.retrieve(url, f"sha256:{self.sha256}", path.name, path.parent)
            elif not path.exists():
                whole = pooch.retrieve(url, None, f"{path.name}.whole", path.parent)
                self._keep_third(Path(whole), path)
        except (OSError, ValueError) as error:
            what = f"every third sentence, from number {self.third}," if self.third else "it"
            raise MorphError(
                f"{self.name}: cannot be downloaded from {url} ({type(error).__name__}). Without "
                f"a network, save {what} as {self.local} under a folder, "
                "and set MORPH_DATA to that."
            ) from error
        finally:
            pooch_logger.disabled = was_disabled
        return path

    def _keep_third(self, whole: Path, path: Path) -> None:
        published = whole.read_bytes()
        whole.unlink()
        sentences = published.removesuffix(b"\n\n").split(b"\n\n")
        part = b"\n\n".join(sentences[int(self.third) - 1 :: 3]) + b"\n\n"
        if hashlib.sha256(part).hexdigest() != self.sha256:
            raise ValueError("the sentences are not the expected ones")
        write_text(path, part.decode())


@cache
def known_datasets() -> dict[str, Dataset]:
    lines = files("fitter").joinpath("datasets.tsv").read_text(encoding="utf-8").splitlines()
    datasets = [Dataset(*line.split("\t")) for line in lines]
    return {dataset.name: dataset for dataset in datasets}


def find_dataset(name: str | Path) -> Path:
    """The file of that name, or the named dataset: under $MORPH_DATA, or else downloaded once."""
    if Path(name).exists():
        return Path(name)
    dataset = known_datasets().get(str(name).lower())
    if dataset:
        return dataset.on_disk() or dataset.download()
    hint = did_you_mean(str(name), known_datasets()) or "names look like simlex-ru or ud-de-test"
    raise MorphError(f"{name}: is neither a file nor a known dataset; {hint}")


def ratings_at_hand(language: str) -> list[str]:
    """The language's rating sets that need no download."""
    return [
        name
        for name, dataset in known_datasets().items()
        if dataset.local.startswith("similarity/")
        and name.endswith(f"-{language}")
        and (dataset.on_disk() or dataset.cached().is_file())
    ]
