"""Writing results so that they appear together, and a failure leaves the earlier ones whole."""

import os
import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from morphdsl.errors import MorphError
from morphdsl.files.text import to_bytes

# A command that is interrupted looks here, to say whether it had written anything.
finished_outputs: list[Path] = []

_current: ContextVar["PendingOutputs"] = ContextVar("pending outputs")


class PendingOutputs:
    """Complete files that wait under hidden names to take their places."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.cleanup = cleanup  # This unwinds once the files are in place, or have been given up.
        self._written: dict[Path, Path] = {}  # Each target has its hidden file.
        self._removed: list[Path] = []

    @contextmanager
    def open(self, target: Path) -> Iterator[BinaryIO]:
        """A file that will replace `target`. If that is a link, the link itself is replaced."""
        partial = _hidden_name(target, "partial")
        self.cleanup.callback(_discard, partial)
        try:
            with partial.open("xb") as stream:
                with suppress(FileNotFoundError):  # Another run may be replacing it just now.
                    if target.is_file():
                        partial.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise _cannot_write(target, error) from error
        self._written[target] = partial

    def remove(self, target: Path) -> None:
        """Remove an earlier output when the new ones take their places."""
        self._removed.append(target)

    def commit(self) -> None:
        """Put every file in its place or, if one cannot be, none."""
        targets = [*self._removed, *self._written]
        set_aside = []
        with _interrupts_delayed(), ExitStack() as undo:
            for target in targets:
                try:
                    # A lone file needs no way back, and so its name is never missing.
                    if len(targets) > 1 and (target.is_file() or target.is_symlink()):
                        earlier = target.replace(_hidden_name(target, "earlier"))
                        undo.callback(earlier.replace, target)
                        set_aside.append(earlier)
                    if target in self._written:
                        self._written[target].replace(target)
                        undo.callback(target.unlink)
                except OSError as error:
                    raise _cannot_write(target, error) from error
            undo.pop_all()
            finished_outputs.extend(self._written)
            for earlier in set_aside:
                self.cleanup.callback(_discard, earlier)


@contextmanager
def writing_together() -> Iterator[PendingOutputs]:
    """Files that are written in this block take their places when the outermost block ends."""
    outer = _current.get(None)
    if outer is not None:
        yield outer
        return
    with ExitStack() as cleanup:
        outputs = PendingOutputs(cleanup)
        cleanup.callback(_current.reset, _current.set(outputs))
        yield outputs
        outputs.commit()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    target = path.resolve() if path.is_symlink() else path  # The user named the link, so it stays.
    with writing_together() as outputs, outputs.open(target) as stream:
        yield stream


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(to_bytes(text))


@contextmanager
def _interrupts_delayed() -> Iterator[None]:
    """Ctrl-C and `kill` take effect at the end of this block."""
    received: list[int] = []
    try:
        with ExitStack() as restore:
            # Only the main thread handles signals.
            if threading.current_thread() is threading.main_thread():
                for number in signal.Signals:
                    if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number):
                        handler = signal.signal(number, lambda caught, _: received.append(caught))
                        restore.callback(signal.signal, number, handler)
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


def _hidden_name(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.{suffix}")


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _cannot_write(path: Path, error: OSError) -> MorphError:
    return MorphError(
        f"{path}: cannot be written: {error.strerror}; any earlier output is unchanged"
    )
