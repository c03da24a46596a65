"""`fitter run` as one call."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from attrs import evolve, frozen

from fitter.constraining import Coverage, combine
from fitter.fitting.fit import NO_DIRECTION, Fit, fit
from fitter.fitting.settings import Settings
from fitter.formats.reading import load_vectors
from fitter.formats.writing import make_writable, save_vectors
from fitter.frequencies import read_counts, zipf_frequencies
from fitter.progress import Progress, silent
from fitter.running.observing import Observation, observe, showcase_rows
from fitter.running.options import RunOptions
from fitter.running.plan import Plan, plan_run
from fitter.vectors import Vectors
from morphdsl.constraints import folder
from morphdsl.constraints.compiler import refuse_if_empty
from morphdsl.constraints.links import Pairs
from morphdsl.constraints.model import Constraints, Origin
from morphdsl.errors import MorphError
from morphdsl.matching.keys import key_pattern_hint

_FEW_WORDS = 0.25  # below this share of fitted words, keys may be tagged


@frozen
class RunResult:
    vectors: Path
    sample: bool
    words: int
    dimensions: int
    sources: list[str]  # of the constraints
    settings: Settings
    attract: int
    repel: int
    dropped: dict[str, int]
    lists: list[Coverage]
    fitted_words: int
    pair_visits: int
    losses: list[float]
    before: Observation
    after: Observation
    output: Path
    also_wrote: list[Path]
    notes: list[str]
    seconds: dict[str, float]


def run(options: RunOptions, progress: Progress = silent) -> RunResult:
    """Read, compile, fit and write."""
    settings = options.settings
    seconds = dict.fromkeys(("read", "compile", "fit", "write"), 0.0)

    @contextmanager
    def timing(stage: str) -> Iterator[None]:
        start = perf_counter()
        yield
        seconds[stage] += perf_counter() - start

    with timing("compile"):
        plan = plan_run(options)
    with timing("read"):
        counts = read_counts(options.counts) if options.counts else None
        vectors = load_vectors(
            plan.vectors,
            limit=options.limit,
            format=options.format,
            threads=settings.threads,
            progress=progress,
        )
        vectors = make_writable(vectors, plan.output, skip=options.skip_unwritable)
    with timing("compile"):
        progress("Applying the rules", None)
        constraints, coverage = _constraints(vectors, plan, settings)

    rows = showcase_rows(constraints, plan.rules)
    before = observe(vectors, rows, plan)
    if options.report:
        from fitter.report.page import Report

        report = Report(vectors, constraints, rows)
    with timing("fit"):
        zipf = None
        if settings.needs_frequencies:
            zipf = zipf_frequencies(vectors.words, plan.language, counts, plan.key_pattern)
        fitted = fit(
            vectors,
            constraints,
            settings,
            language=plan.language,
            frequencies=zipf,
            in_place=True,
            progress=progress,
        )
    if not fitted.fitted_words:
        reasons = "; ".join(reason for reason, pairs in fitted.dropped.items() if len(pairs))
        raise MorphError(
            f"no pair is left to fit, so nothing was written: {reasons or 'none found'}"
        )
    after = observe(vectors, rows, plan)
    used = evolve(constraints, repel=fitted.repel, dropped=fitted.dropped)
    with timing("write"):
        save_vectors(vectors, plan.output, threads=settings.threads, progress=progress)
        if options.save_constraints:
            folder.save_constraints(
                used,
                options.save_constraints,
                None if settings.method == "stem" else plan.rules,
                vocabulary=str(plan.vectors),
                key_pattern=plan.key_pattern,
                used=_attract_in_use(constraints, fitted, settings),
                force=options.force,
            )
    result = RunResult(
        vectors=plan.vectors,
        sample=plan.is_sample,
        words=len(vectors),
        dimensions=vectors.dimensions,
        sources=[origin.name for origin in used.origins]
        if settings.method == "stem"
        else plan.sources,
        settings=settings,
        attract=len(fitted.attract),
        repel=len(fitted.repel),
        dropped={reason: len(pairs) for reason, pairs in fitted.dropped.items() if len(pairs)},
        lists=[evolve(entry, unknown_words=entry.unknown_words[:20]) for entry in coverage],
        fitted_words=fitted.fitted_words,
        pair_visits=fitted.pair_visits,
        losses=fitted.losses,
        before=before,
        after=after,
        output=plan.output,
        also_wrote=[path for path in (options.save_constraints, options.report) if path],
        notes=[*vectors.notes, *_hints(fitted, plan)],
        seconds=seconds,
    )
    if options.report:
        report.write(options.report, result, used, fitted.attract)
    return result


def _constraints(
    vectors: Vectors, plan: Plan, settings: Settings
) -> tuple[Constraints, list[Coverage]]:
    if settings.method == "stem":  # it makes its own pairs
        empty, _ = combine(vectors, None, {}, None, vet=False)
        return evolve(empty, origins=(Origin("snowball:stems", "attract"),)), []
    constraints, coverage = combine(vectors, plan.rules, plan.lists, plan.key_pattern, settings.vet)
    source = " and ".join(plan.sources)
    if unknown := [word for entry in coverage for word in entry.unknown_words[:3]]:
        source += f" (with words such as {', '.join(unknown)})"
    target = "the bundled sample" if plan.is_sample else str(plan.vectors)
    refuse_if_empty(constraints, source, target, plan.language or "", plan.key_pattern)
    return constraints, coverage


def _attract_in_use(constraints: Constraints, fitted: Fit, settings: Settings) -> Pairs:
    """Whole paradigms, though a fit may sample partners within them."""
    if settings.method == "stem":
        return fitted.attract
    return constraints.attract.without(fitted.dropped.get(NO_DIRECTION, Pairs.joined()))


def _hints(fitted: Fit, plan: Plan) -> list[str]:
    words = fitted.vectors.words
    if plan.key_pattern or fitted.fitted_words > _FEW_WORDS * len(words) or not plan.rules:
        return []
    hint = key_pattern_hint(words, plan.language or "")
    return [f"few words matched the rules. {hint}"] if hint else []
