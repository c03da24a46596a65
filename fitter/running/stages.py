"""The stages that `fitter run` and `fitter explain` share."""

from attrs import evolve

from fitter.constraining import Coverage, gather_sources
from fitter.fitting.fit import frequencies_for
from fitter.fitting.preparing import Preparation, prepare
from fitter.formats.reading import load_vectors
from fitter.progress import Progress
from fitter.running.options import RunOptions
from fitter.running.plan import Plan
from fitter.vectors import Vectors
from morphdsl.constraints import UNRELATED, Sources, refuse_if_empty
from morphdsl.errors import MorphError


def read_vectors(plan: Plan, options: RunOptions, progress: Progress) -> Vectors:
    vectors = load_vectors(
        plan.vectors,
        limit=options.limit,
        format=options.format,
        vocab=options.vocab,
        threads=options.settings.threads,
        progress=progress,
    )
    return vectors.with_pattern(plan.pattern)


def find_sources(
    vectors: Vectors, plan: Plan, progress: Progress
) -> tuple[Sources, list[Coverage]]:
    progress("Applying the rules", None)
    sources, coverage = gather_sources(vectors.keys, plan.rules, plan.lists, plan.inflect)
    sources = evolve(sources, language=plan.language)
    if plan.sources:  # A method that makes its own pairs has none yet.
        source = " and ".join(plan.sources)
        unknown = [word for entry in coverage for word in entry.unknown_words[:3]]
        if unknown:
            source += f" (with words such as {', '.join(unknown)})"
        target = "the bundled sample" if plan.is_sample else str(plan.vectors)
        refuse_if_empty(sources, source, target)
    return sources, coverage


def prepare_fit(
    vectors: Vectors, sources: Sources, plan: Plan, options: RunOptions, progress: Progress
) -> Preparation:
    progress("Fitting", 0)
    zipf = frequencies_for(sources, options.settings, plan.counts)
    preparation = prepare(vectors.matrix, sources, options.settings, zipf)
    if not preparation.lengths.any():
        dropped = preparation.constraints.dropped
        reasons = [reason for reason, pairs in dropped.items() if len(pairs)]
        remedy = "; to keep such pairs, add --no-vet" if UNRELATED in reasons else ""
        raise MorphError(
            "no pair is left to fit, so nothing was written: "
            f"{'; '.join(reasons) or 'none found'}{remedy}"
        )
    return preparation
