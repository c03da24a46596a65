"""`fitter run` as one call."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from attrs import evolve

from fitter.fitting.fit import Fit, fit_in_place
from fitter.fitting.preparing import Preparation
from fitter.formats.writing import as_written, make_writable, save_vectors
from fitter.progress import Progress, silent
from fitter.results.run_result import RunResult
from fitter.results.snapshots import select, take_snapshot
from fitter.results.trouble import find_trouble
from fitter.running.options import RunOptions
from fitter.running.plan import Plan, check_outputs, plan_run
from fitter.running.stages import find_sources, prepare_fit, read_vectors
from morphdsl.constraints import save_constraints
from morphdsl.files import writing_together

_FEW_WORDS = 0.25  # Below this share of fitted words, the keys may be tagged.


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
        check_outputs(plan, options)
    with timing("read"):
        vectors = as_written(read_vectors(plan, options, progress), options.to)
        vectors = make_writable(vectors, plan.output, to=options.to, skip=options.skip_unwritable)
    with timing("compile"):
        sources, coverage = find_sources(vectors, plan, progress)
    with timing("fit"):
        preparation = prepare_fit(vectors, sources, plan, options, progress)

    selection = select(preparation, plan.rules, plan.ratings, bool(options.report))
    before = take_snapshot(vectors, selection)
    with timing("fit"):
        fitted = fit_in_place(vectors, preparation, progress)
    after = take_snapshot(fitted.vectors, selection)

    result = RunResult(
        vectors=plan.vectors,
        sample=plan.is_sample,
        words=len(vectors),
        dimensions=vectors.dimensions,
        sources=plan.sources or [origin.name for origin in fitted.constraints.origins],
        settings=preparation.settings,
        attract=len(fitted.attract),
        repel=len(fitted.repel),
        dropped={reason: len(pairs) for reason, pairs in fitted.dropped.items() if len(pairs)},
        lists=[evolve(entry, unknown_words=entry.unknown_words[:20]) for entry in coverage],
        fitted_words=fitted.fitted_words,
        generalised=fitted.maps is not None,
        pair_visits=fitted.pair_visits,
        losses=fitted.losses,
        before=before.observation,
        after=after.observation,
        trouble=find_trouble(preparation, selection, before, after),
        output=plan.output,
        also_wrote=[path for path in (options.save_constraints, options.report) if path],
        notes=[*vectors.notes, *_hints(preparation, fitted, plan)],
        seconds=seconds,
    )
    with timing("write"), writing_together():
        save_vectors(
            fitted.vectors,
            plan.output,
            to=options.to,
            language=options.language,
            threads=settings.threads,
            progress=progress,
        )
        if options.report:
            # The template engine is slow to import, and most runs do not need it.
            from fitter.report.page import write_report

            write_report(options.report, result, fitted, selection, before, after)
        if options.save_constraints:  # This comes last, since it locks the folder until the end.
            save_constraints(
                fitted.constraints,
                options.save_constraints,
                plan.rules,
                vocabulary=str(plan.vectors),
                with_dropped=True,
                force=options.force,
            )
    return result


def _hints(preparation: Preparation, fitted: Fit, plan: Plan) -> list[str]:
    hints, keys = [], fitted.vectors.keys
    hint = keys.pattern_hint(plan.language)
    if hint and plan.rules and fitted.fitted_words <= _FEW_WORDS * len(keys):
        hints.append(f"few words matched the rules. {hint}")
    if fitted.maps is not None and not preparation.zipf.any():
        hints.append(
            "no frequencies are known for these words, so the first rows counted as the "
            "commonest; if they are not, add --counts FILE"
        )
    return hints
