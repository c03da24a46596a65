"""Settling a run's inputs and outputs, so that it fails before the long work and not after."""

from pathlib import Path

from attrs import field, frozen

from fitter import sample
from fitter.constraining import Listed, check_inflectable, read_lists
from fitter.datasets import ratings_at_hand
from fitter.evaluation.ratings import Ratings, load_ratings
from fitter.fitting.methods import METHODS
from fitter.formats.archives import file_on_disk
from fitter.formats.reading import load_vectors
from fitter.formats.writing import Library, OutputFormat, check_target, marked_name
from fitter.report.recognising import REPORT
from fitter.running.options import CONFIG, RunOptions
from morphdsl import RuleSet, load_rules
from morphdsl.constraints import Origin, check_folder, folder_files, load_constraints
from morphdsl.errors import MorphError
from morphdsl.files import (
    Inflection,
    base_language,
    check_distinct,
    check_output,
    read_counts,
    read_vector_keys,
)

DEFAULT_FOLDER = Path("constraints")
_LARGEST_SAMPLE_RESULT = 2**23


@frozen
class Plan:
    vectors: Path
    is_sample: bool
    output: Path
    rules: RuleSet | None
    lists: dict[Origin, Listed] = field(repr=False)
    inflect: bool
    pattern: str | None  # The keys have this shape.
    language: str | None
    ratings: list[Ratings]
    counts: dict[str, float] | None = field(repr=False)
    inputs: list[Path]  # No output may replace one of these.

    @property
    def sources(self) -> list[str]:
        rules = [self.rules.name] if self.rules else []
        return rules + [origin.name.removeprefix("file:") for origin in self.lists]


def plan_run(options: RunOptions) -> Plan:
    rules, lists, pattern = _constraint_sources(options)
    if options.without:
        if rules is None:
            raise MorphError("--without leaves out a rule, but this run has no rules")
        rules = rules.without(options.without)
    language = options.language or (rules.language if rules else None)
    vectors = options.vectors or sample.sample_path(_sample_language(language, lists))
    named_after = options.vectors or vectors.with_suffix(".vec")
    output = options.output or marked_name(named_after, "fitted", options.to)
    datasets = [str(name) for name in options.eval]
    if options.report and language and not datasets:
        datasets = ratings_at_hand(base_language(language))
    ratings = list(map(load_ratings, datasets))
    is_sample = options.vectors is None
    counts = read_counts(options.counts) if options.counts else None
    inputs = [file_on_disk(vectors), CONFIG, *options.attract, *options.repel, *options.lexicon]
    inputs += [*options.eval, *filter(None, [options.counts, options.vocab])]
    inputs += rules.files if rules else ()
    if METHODS[options.settings.method].make_sources:
        rules, lists = None, {}  # They have served to name the language.
    if options.inflect:
        check_inflectable(rules, lists)
    return Plan(
        vectors,
        is_sample,
        output,
        rules,
        lists,
        options.inflect,
        pattern,
        language,
        ratings,
        counts,
        inputs,
    )


def _constraint_sources(
    options: RunOptions,
) -> tuple[RuleSet | None, dict[Origin, Listed], str | None]:
    if options.rules and options.constraints:
        raise MorphError(
            "rules and constraints are both set; a folder has its own rules, so keep one"
        )
    lists = read_lists(options.attract, "attract")
    lists |= read_lists(options.lexicon, "attract", lexicon=True)
    lists |= read_lists(options.repel, "repel")
    if options.rules:
        return load_rules(options.rules), lists, options.key_pattern
    if options.constraints or (not lists and DEFAULT_FOLDER.is_dir()):
        stored = load_constraints(options.constraints or DEFAULT_FOLDER)
        return stored.rules, {**stored.listed, **lists}, options.key_pattern or stored.key_pattern
    if lists or (METHODS[options.settings.method].make_sources and options.language):
        return None, lists, options.key_pattern
    if options.vectors:
        raise MorphError(
            "there is nothing to fit the vectors to; add --rules (such as --rules en.morph), "
            "--constraints DIR, or --attract FILE"
        )
    return load_rules(f"{options.language or 'en'}.morph"), lists, options.key_pattern


def _sample_language(language: str | None, lists: dict[Origin, Listed]) -> str:
    if language is None:
        words = set()
        for entries in lists.values():
            for entry in entries:
                words.add(entry.form if isinstance(entry, Inflection) else entry[0])
        # Lists name no language, so the sample that knows most of their words is taken.
        return max(sample.LANGUAGES, key=lambda code: len(words.intersection(_sample_words(code))))
    if base_language(language) not in sample.LANGUAGES:
        raise MorphError(
            f"the bundled sample is in {' and '.join(sample.LANGUAGES)}, not `{language}`; "
            "name your own with --vectors FILE"
        )
    return base_language(language)


def _sample_words(language: str) -> list[str]:
    return load_vectors(sample.sample_path(language)).words


def check_outputs(plan: Plan, options: RunOptions) -> None:
    """Refuse an output that cannot be written, or that would replace something of the user's."""
    folder, force = options.save_constraints, options.force
    outputs = [("the vectors", plan.output), ("the report", options.report)]
    if folder:
        outputs += [("the constraints", path) for path in (folder, *folder_files(folder))]
    check_distinct(outputs)
    # The folder that is read may be saved again, so its files count only for the other outputs.
    inputs = [*plan.inputs, *folder_files(options.constraints or DEFAULT_FOLDER)]
    check_target(plan.output, inputs, to=options.to, force=force)
    if options.report:
        check_output(options.report, REPORT, inputs, force=force)
    if folder:
        check_folder(folder, plan.rules, plan.inputs, with_dropped=True, force=force)
    if plan.is_sample and not options.force and not _is_free_for_sample(plan.output, options.to):
        raise MorphError(
            f"{plan.output}: exists and is not a sample's result, but this run is on the bundled "
            "sample; name your vectors with --vectors, choose another output, or add --force"
        )


def _is_free_for_sample(path: Path, to: Library | None) -> bool:
    """A run on the sample may replace only the result of another such run."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return True
    try:
        if path.stat().st_size > _LARGEST_SAMPLE_RESULT:
            return False
        # The keys of a text file can be read without waiting for the number parser to compile.
        is_binary = to is not None or OutputFormat.of(path).kind == ".bin"
        words = load_vectors(path).words if is_binary else read_vector_keys(path)
        return words in map(_sample_words, sample.LANGUAGES)
    except MorphError:
        return False
