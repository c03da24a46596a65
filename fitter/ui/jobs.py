"""Long work in the background, with progress and a way to stop it."""

import logging
from collections.abc import Callable
from threading import Thread
from traceback import format_exception
from typing import Literal

from fitter.progress import Progress
from morphdsl.errors import Cancelled, MorphError

Work = Callable[[Progress], str]  # It returns what the page is to be told.


class Job:
    """It starts once the job before it has ended, so that two fits never share the memory."""

    def __init__(self, kind: str, work: Work, after: "Job | None") -> None:
        self.kind = kind
        self.state: Literal["running", "done", "stopped", "failed"] = "running"
        self.stage = "Starting"
        self.share: float | None = None
        self.outcome = ""
        self._is_stopped = False
        self._thread = Thread(target=self._run, args=[work, after], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """The work ends when it next reports its progress."""
        self._is_stopped = True
        if self.state == "running":
            self.state = "stopped"

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _report(self, stage: str, share: float | None) -> None:
        if self._is_stopped:
            raise Cancelled
        self.stage, self.share = stage, share

    def _run(self, work: Work, after: "Job | None") -> None:
        try:
            if after:
                after.wait()
            self._report("Starting", None)
            self.outcome, self.state = work(self._report), "done"
        except Cancelled:
            self.state = "stopped"
        except Exception as error:
            self.outcome, self.state = describe_failure(error), "failed"


def describe_failure(error: Exception) -> str:
    """A message for the page. A fault of our own is also printed, with its traceback."""
    if isinstance(error, MorphError):
        return str(error).removesuffix(", or add --force")  # The page has no such flag.
    if isinstance(error, OSError):
        return f"{error.filename or 'the system'}: {error.strerror or error}"
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    logging.getLogger("fitter").error("".join(format_exception(error)))
    return "something went wrong in morphdsl; the terminal has the details"
