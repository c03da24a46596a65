"""Numbers in tables, which are written in different ways in different countries."""

import re
import unicodedata
from array import array

from attrs import frozen

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_MISSING = re.compile(r"[-+]?(nan|inf|infinity)|n/?a|null|none|#.*|[-–?]*", re.IGNORECASE)


@frozen
class NumberFormat:
    name: str
    pattern: re.Pattern[str]
    group_marks: str  # These stand between thousands.

    def read(self, cell: str) -> float | None:
        if not cell.isascii():
            cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
        if not self.pattern.fullmatch(cell):
            return None
        for mark in self.group_marks:
            cell = cell.replace(mark, "")
        return float(cell.replace(",", "."))


def _decimal_format(name: str, points: str, group_marks: str) -> NumberFormat:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group_marks}]\d{{3}})+)" if group_marks else r"\d+"
    pattern = rf"[-+]?(?:{whole}(?:[{points}]\d*)?|[{points}]\d+){_EXPONENT}"
    return NumberFormat(name, re.compile(pattern), group_marks)


# A rating never runs to thousands, so either mark is its decimal point.
RATING = _decimal_format("decimals", ".,", "")
# Counts are whole numbers if they all can be: 1.250 is 1250, unless another line has 53.12.
_COUNT_FORMATS = (
    NumberFormat("whole numbers", re.compile(r"\d+|[1-9]\d{0,2}(?:[,.' ]\d{3})+"), ",.' "),
    _decimal_format("numbers with a decimal point", ".", ",' "),
    _decimal_format("numbers with a decimal comma", ",", ".' "),
)


def is_number(cell: str) -> bool:
    """Whether a cell is a number in any format."""
    return any(each.read(cell) is not None for each in _COUNT_FORMATS[1:])


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or is what programs write where they have no number."""
    return _MISSING.fullmatch(cell) is not None


class Counts:
    """A column of counts, read in every format that has fitted all its cells so far."""

    def __init__(self) -> None:
        # Plain digits mean the same in every format, so the formats share one array at first.
        self._readings = [(_COUNT_FORMATS[0], array("d"))]
        self._is_plain = True

    def add(self, cell: str, keep: bool) -> bool:
        """Check a cell, and perhaps keep it. Return whether some format still fits every cell."""
        if cell.isdecimal():
            if keep:
                for _, values in self._readings:
                    values.append(float(cell))
            return True
        if self._is_plain:
            [(_, values)] = self._readings
            self._readings = [(each, array("d", values)) for each in _COUNT_FORMATS]
            self._is_plain = False
        fitting = []
        for number_format, values in self._readings:
            value = number_format.read(cell)
            if value is not None:
                fitting.append((number_format, values))
                if keep:
                    values.append(value)
        self._readings = fitting
        return bool(fitting)

    def settled(self) -> tuple[NumberFormat, list[float]]:
        """The first format that fits every cell, and the counts in it. This ends the reading."""
        number_format, values = self._readings[0]
        self._readings = []  # A million counts take much memory in each format.
        return number_format, values.tolist()
