"""A rule file on disk, which another editor may change while we have it open."""

import codecs
from hashlib import sha256
from pathlib import Path
from threading import Lock

from attrs import frozen

from morphdsl.errors import MorphError
from morphdsl.files.output import replacing, writing_together
from morphdsl.files.overwriting import check_writable
from morphdsl.language.loader import LARGEST_RULE_FILE
from morphdsl.language.named_files import read_rule_file

MISSING = "missing"  # This is the version of a file that does not exist.

_MARKED_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class ChangedOnDisk(MorphError):
    """Saving would overwrite a version of the file that the user has not seen."""


@frozen
class Stored:
    text: str  # Its lines end in LF, whatever the file has.
    version: str


class RuleFile:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._saving = Lock()

    def read(self) -> Stored:
        # The version comes first. If the file changes in between, the next save is refused.
        version = _version(self._bytes())
        if version == MISSING:
            return Stored("", version)
        return Stored(read_rule_file(str(self.path), self.path, LARGEST_RULE_FILE).text, version)

    def save(self, text: str, replaces: str) -> str:
        """Write the text in place of the version `replaces`, and return the new version.

        The file keeps its encoding and its line ends.
        """
        if len(text) > LARGEST_RULE_FILE or "\0" in text:
            raise MorphError(
                f"{self.path.name} cannot be saved: a rule file is plain text of at most "
                f"{LARGEST_RULE_FILE:,} characters"
            )
        check_writable(self.path)
        with self._saving, writing_together():
            content = _encoded_like(text, self._bytes() or b"")
            with replacing(self.path) as stream:
                stream.write(content)
            # This comes after the slow write, so that only the renaming follows it.
            if _version(self._bytes()) != replaces:
                raise ChangedOnDisk(f"{self.path.name} was changed by another program")
        return _version(content)

    def _bytes(self) -> bytes | None:
        if not self.path.exists():
            return None
        if not self.path.is_file():
            raise MorphError(f"{self.path}: is a folder or a device; name a rule file")
        with self.path.open("rb") as stream:
            return stream.read(4 * LARGEST_RULE_FILE)  # A character has at most four bytes.


def _version(content: bytes | None) -> str:
    return MISSING if content is None else sha256(content).hexdigest()


def _encoded_like(text: str, earlier: bytes) -> bytes:
    encoding = "utf-8"
    for mark, name in _MARKED_ENCODINGS.items():
        if earlier.startswith(mark):
            encoding = name
    if "\r\n" in earlier.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    return text.encode(encoding, errors="replace")
