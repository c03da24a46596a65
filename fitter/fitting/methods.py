"""The table of fitting methods. A new method is one row here and one function.

The function takes the matrix, a `Preparation` and a `Progress`. It changes the matrix in place,
and returns the loss of each epoch if it has one. Functions are given by name, so that `--help` can
list the methods without waiting for Numba.
"""

from attrs import frozen


@frozen
class Method:
    function: str
    rounds: int | None  # It visits each pair this often; None leaves that to the `epochs` setting.
    uses_repel: bool = False
    needs_frequencies: bool = False
    learns: bool = False  # It samples partners, vets attract pairs and learns the maps.
    own_sources: str | None = None  # This function makes its pairs, in place of rules and lists.


METHODS = {
    "attract-repel": Method(
        "fitter.fitting.generalising:fit_between_maps", rounds=None, uses_repel=True, learns=True
    ),
    "morph-fix": Method("fitter.fitting.baselines:morph_fix", rounds=1, needs_frequencies=True),
    "stem": Method(
        "fitter.fitting.baselines:morph_fix",
        rounds=1,
        needs_frequencies=True,
        own_sources="fitter.fitting.stemming:stem_sources",
    ),
    "retrofit": Method("fitter.fitting.baselines:retrofit", rounds=20),
    "counter-fit": Method("fitter.fitting.baselines:counter_fit", rounds=20, uses_repel=True),
}
