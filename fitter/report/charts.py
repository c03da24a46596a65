"""The geometry of the page's charts. The template draws them as SVG."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from fitter.vectors import Floats

WIDTH, HEIGHT = 420, 200
PICTURE_HEIGHT = 220
_BINS = 40
_LINE_HEIGHT = 26


@frozen
class Histogram:
    """Outlines of the cosines from -1 to 1, before and after, as SVG points."""

    outlines: list[str]
    means: list[float]


@frozen
class Mark:
    """A word's point in the picture, and the height of its label."""

    word: str
    opposite: bool
    x: float
    y: float
    label_y: float


def histogram(before: Floats, after: Floats) -> Histogram:
    counts = [np.histogram(cosines.clip(-1, 1), _BINS, (-1, 1))[0] for cosines in (before, after)]
    # An outline rises or falls at each edge of a bin, so each edge and each height comes twice.
    x = np.linspace(0, WIDTH, _BINS + 1).repeat(2)
    outlines = []
    for count in counts:
        heights = np.r_[0, count.repeat(2), 0] / np.max(counts)
        outlines.append(_points(x, HEIGHT * (1 - heights)))
    return Histogram(outlines, [float(before.mean()), float(after.mean())])


def curve(values: Sequence[float]) -> str:
    heights = np.array(values) / max(*values, 1e-9)
    return _points(np.linspace(0, WIDTH, len(values)), HEIGHT * (1 - heights))


def picture(
    words: list[str], first_opposite: int, before: Floats, after: Floats
) -> list[list[Mark]]:
    """The words before and after, each on its own first two principal axes, at one scale."""
    planes = [_plane(units, first_opposite) for units in (before, after)]
    half_width, half_height = np.abs(planes).max(axis=(0, 1)) + 1e-9
    scale = min(0.22 * WIDTH / half_width, 0.42 * PICTURE_HEIGHT / half_height)
    panels = []
    for plane in planes:
        x, y = (plane * scale + (WIDTH / 2, PICTURE_HEIGHT / 2)).T
        labels = np.r_[_spread(y[:first_opposite]), _spread(y[first_opposite:])]
        panels.append(
            [
                Mark(word, at >= first_opposite, float(x[at]), float(y[at]), float(labels[at]))
                for at, word in enumerate(words)
            ]
        )
    return panels


def _plane(units: Floats, first_opposite: int) -> Floats:
    """The vectors on their first two principal axes, with the word's own forms on the left."""
    directions, spreads, _ = np.linalg.svd(units - units.mean(axis=0), full_matrices=False)
    coordinates = directions * spreads
    # A space of one dimension has no second axis, so a column of zeros stands in for it.
    plane: Floats = np.pad(coordinates, ((0, 0), (0, 1)))[:, :2]
    return -plane if plane[:first_opposite, 0].mean() > 0 else plane


def _spread(heights: Floats) -> Floats:
    """Evenly spaced places for labels, in the order of their points."""
    ranks = np.argsort(np.argsort(heights)) - (len(heights) - 1) / 2
    return np.asarray(PICTURE_HEIGHT / 2 + ranks * _LINE_HEIGHT, np.float32)


def _points(x: object, y: object) -> str:
    return " ".join(f"{a:.1f},{b:.1f}" for a, b in np.array([x, y]).T)
