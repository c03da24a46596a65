"""What a run reports. `fitter run --json` prints these fields."""

from pathlib import Path

from attrs import frozen

from fitter.constraining import Coverage
from fitter.fitting.settings import Settings
from fitter.results.snapshots import Observation
from fitter.results.trouble import Trouble


@frozen
class RunResult:
    vectors: Path
    sample: bool
    words: int
    dimensions: int
    sources: list[str]  # The constraints came from these files.
    settings: Settings
    attract: int
    repel: int
    dropped: dict[str, int]
    lists: list[Coverage]
    fitted_words: int
    generalised: bool  # If so, the maps moved the other words too.
    pair_visits: int
    losses: list[float]
    before: Observation
    after: Observation
    trouble: Trouble
    output: Path
    also_wrote: list[Path]
    notes: list[str]
    seconds: dict[str, float]
