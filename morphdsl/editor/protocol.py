"""Our places and messages in the terms of the Language Server Protocol."""

from attrs import frozen
from lsprotocol import types
from pygls.workspace import PositionCodec

from morphdsl.language.diagnostics import Diagnostic, Span
from morphdsl.workbench.check import CheckResult
from morphdsl.workbench.revision import Revision, file_of

_SOURCE = "morphdsl"
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


@frozen
class Translator:
    revision: Revision
    codec: PositionCodec  # Columns are UTF-16 units, unless the client asked for others.

    def diagnostics(self, result: CheckResult) -> list[types.Diagnostic]:
        found = [self._diagnostic(diagnostic) for diagnostic in result.diagnostics]
        if result.skipped:
            severity = types.DiagnosticSeverity.Information
            found.append(types.Diagnostic(_TOP, result.skipped, severity, source=_SOURCE))
        return found

    def range(self, span: Span) -> types.Range:
        return types.Range(self._position(span), self._position(Span(span.source, span.end, 0)))

    def _diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        span, message, related = found.span, f"{found.message}\nhelp: {found.help}", None
        if not self.revision.holds(span):
            # It is shown on the `include` line, since the other file may be closed or unsaved.
            path = file_of(span)
            place = types.Location(path.as_uri(), self.range(span))
            related = [types.DiagnosticRelatedInformation(place, found.message)]
            message = f"{path.name}:{span.line}:{span.column}: {message}"
            span = self.revision.include_of(span)
        return types.Diagnostic(
            self.range(span),
            message,
            types.DiagnosticSeverity[found.severity.title()],
            code=found.code,
            source=_SOURCE,
            related_information=related,
        )

    def _position(self, span: Span) -> types.Position:
        before = span.source.text[span.start - span.column + 1 : span.start]
        if span.line == 1 and self.revision.holds(span) and self.revision.text[:1] == "\ufeff":
            before = "\ufeff" + before  # The parser drops this mark, but the client counts it.
        return types.Position(span.line - 1, self.codec.client_num_units(before))
