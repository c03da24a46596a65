"""Telling an earlier report from any other file, without importing the template engine."""

from pathlib import Path

from morphdsl.files import OutputKind, first_bytes

# Every release's page has had these lines at its top.
_SIGNATURE = b"""content="default-src 'none'; style-src 'unsafe-inline'">\n<title>Fitting """


def _is_report(path: Path) -> bool:
    head = first_bytes(path, 1024).replace(b"\r", b"")
    return head.startswith(b"<!DOCTYPE html>") and _SIGNATURE in head


REPORT = OutputKind("an earlier report", _is_report)
