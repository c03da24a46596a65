"""The options that `run` and `explain` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click
from attrs import fields

from fitter.cli.common import reading_options, skip_unwritable_option, to_option
from fitter.fitting.settings import FIRM, GENTLE, PRESETS, Settings
from morphdsl.cli.console import PATH, force_option, json_option, key_pattern_option, note

if TYPE_CHECKING:
    from fitter.running.options import RunOptions

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def run_options(writes: bool) -> Decorator:
    """A command that writes nothing takes the output options too, but does not list them.

    One can then put `explain WORD` in the place of `run`, and keep the rest of the line.
    """

    def output(*names: str, help: str, metavar: str = "FILE") -> Decorator:
        return click.option(*names, type=PATH, metavar=metavar, help=help, hidden=not writes)

    options = [
        _file("--vectors", help="The vectors to fit.  [default: a bundled sample]"),
        _file("--rules", metavar="RULES", help="A .morph file, or a bundled one such as ru.morph."),
        _file("--constraints", metavar="DIR", help="A compiled folder.  [default: constraints]"),
        click.option("--without", metavar="RULE", multiple=True, help="Leave out a rule's pairs."),
        _file("--attract", multiple=True, help="Pairs to draw together, or UniMorph or CoNLL-U."),
        _file("--repel", multiple=True, help="Pairs to push apart."),
        _file("--lexicon", multiple=True, help="On each line, a word and those it attracts."),
        click.option("--inflect", is_flag=True, help="Carry listed pairs over to their forms."),
        output("-o", "--output", help=".vec, .txt or .bin.  [default: the input with .fitted]"),
        to_option(hidden=not writes),
        output("--save-constraints", metavar="DIR", help="Write the pairs used and those dropped."),
        output("--report", help="Write an HTML page that shows what changed."),
        click.option(
            "--eval",
            type=PATH,
            metavar="DATASET",
            multiple=True,
            hidden=not writes,
            help="Score a rating set before and after.",
        ),
        click.option(
            "--preset", type=click.Choice(list(PRESETS)), help="`paper` is the published recipe."
        ),
        *map(_setting_option, fields(Settings)),
        key_pattern_option,
        click.option(
            "--language", metavar="CODE", help="For stems and frequencies.  [default: the rules']"
        ),
        _file("--counts", help="Words and their counts.  [default: wordfreq's]"),
        reading_options,
        skip_unwritable_option,
        force_option,
        json_option,
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def chosen_options(values: dict[str, Any]) -> "RunOptions":
    """The flags that were typed, and fitter.toml for the rest."""
    context, typed = click.get_current_context(), click.core.ParameterSource.COMMANDLINE
    flags = {
        name: value for name, value in values.items() if context.get_parameter_source(name) is typed
    }
    if "rules" in flags and "constraints" in flags:
        raise click.UsageError("give --rules or --constraints, not both")
    from fitter.running.options import CONFIG, gather_options

    options = gather_options(flags)
    if CONFIG.exists():
        note(f"Using the settings in {CONFIG}.")
    return options


def _file(name: str, help: str, metavar: str = "FILE", multiple: bool = False) -> Decorator:
    return click.option(name, type=PATH, metavar=metavar, help=help, multiple=multiple)


def _setting_option(setting: Any) -> Decorator:
    name = setting.name.replace("_", "-")
    kind, text = setting.metadata["kind"], setting.metadata["help"]
    default = getattr(PRESETS["default"], setting.name)
    papers = getattr(PRESETS["paper"], setting.name)
    if setting.name in GENTLE:
        gentle, firm = GENTLE[setting.name], FIRM[setting.name]
        text += f"  [default: {gentle}, or {firm} for lists alone; paper: {papers}]"
    elif default != papers:
        text += f"  [default: {default}; paper: {papers}]"
    elif default is not None:
        text += f"  [default: {default}]"
    if kind is bool:
        return click.option(f"--{name}/--no-{name}", help=text)
    if isinstance(kind, tuple):
        return click.option(f"--{name}", type=click.Choice(kind), help=text)
    bounded = click.FloatRange if kind is float else click.IntRange
    limits = bounded(*setting.metadata["range"])
    return click.option(f"--{name}", type=limits, metavar="N", help=text)
