"""The table of fitting methods. A new method is one row here and one function.

The function takes the matrix, a `Preparation` and a `Progress`. It changes the matrix in place,
and returns the loss of each epoch if it has one. Functions are given by name, so that `--help` can
list the methods without waiting for Numba.
"""

from attrs import frozen


@frozen
class Method:
    function: str
    passes: int | None  # It visits each pair this often; None leaves that to the `epochs` setting.
    uses_repel: bool = False
    needs_frequencies: bool = False
    uses_maps: bool = False  # It samples partners, vets attract pairs and learns the maps.
    make_sources: str | None = None  # This function makes its pairs, in place of rules and lists.


METHODS = {
    "attract-repel": Method(
        "fitter.fitting.generalising:fit_between_maps", passes=None, uses_repel=True, uses_maps=True
    ),
    "morph-fix": Method("fitter.fitting.baselines:morph_fix", passes=1, needs_frequencies=True),
    "stem": Method(
        "fitter.fitting.baselines:morph_fix",
        passes=1,
        needs_frequencies=True,
        make_sources="fitter.fitting.stemming:stem_sources",
    ),
    "retrofit": Method("fitter.fitting.baselines:retrofit", passes=20),
    "counter-fit": Method("fitter.fitting.baselines:counter_fit", passes=20, uses_repel=True),
}
