"""The command line, a thin layer on the Python API. Imports wait until needed, so that `--help` answers at once."""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import grammarlang
from grammarlang.errors import Diagnostic, GrammarError, Place, counted, error

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from grammarlang import Program, Progress, Results
    from grammarlang.api.program import Shown
    from grammarlang.tables import Table

FAILED_EXPECTATION, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141
LONGEST_DRAWN_TABLE = 500
TOOLS = ["praat", "otsoft", "xlsx", "ot-help", "maxent-tool", "maxent.ot", "hidden", "ucla", "automata"]

PATH = click.Path(path_type=Path, readable=False)
file_argument = click.argument("file", type=PATH)
json_option = click.option("--json", "json", is_flag=True, help="Print every table as one JSON object.")
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change a setting in every train; MODEL.KEY, in one. Several values make a sweep: 'induce=20;50;100'.",
)


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--out", type=PATH, metavar="DIR", help="Also write report.html, the tables and the models here."),
        click.option("--scheduler", metavar="ADDRESS", help="Train on the Dask cluster that has this scheduler."),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
        set_option,
        click.option(
            "--only", "--under", "only", multiple=True, metavar="NAME", help="Use only this model; may be repeated."
        ),
        json_option,
    ):
        command = option(command)
    return command


class Messages(logging.Handler):
    """Draws what the API logs."""

    def emit(self, record: logging.LogRecord) -> None:
        from grammarlang.render.terminal import console, diagnose

        if isinstance(record.msg, Diagnostic):
            diagnose(console(stderr=True), [record.msg])
        elif sys.stderr.isatty() or not hasattr(record, "explains_a_wait"):
            _note(record.getMessage())


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        log = logging.getLogger("grammarlang")
        log.addHandler(messages := Messages())
        log.setLevel(logging.INFO)
        ctx.call_on_close(partial(log.removeHandler, messages))
        try:
            return super().invoke(ctx)
        except GrammarError as failure:
            from grammarlang.render.terminal import console, diagnose

            diagnose(console(stderr=True), failure.diagnostics)
            if (errors := sum(found.severity == "error" for found in failure.diagnostics)) > 1:
                _note(f"{counted(errors, 'error')}.")
            sys.exit(BAD_INPUT)
        except (KeyboardInterrupt, SystemError) as stop:
            cause: BaseException | None = stop
            while isinstance(cause, SystemError):  # Numba wraps an interrupt that comes while it loads
                cause = cause.__cause__
            if not isinstance(cause, KeyboardInterrupt):
                raise
            _note("Interrupted.")
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(BROKEN_PIPE)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="grammarlang")
def main() -> None:
    """Check, train and test phonological grammars. Try: grammarlang run amharic.phon"""
    gc.set_threshold(200_000)  # a run makes many objects and hardly any cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@main.command()
@file_argument
@training_options
@click.option("--all", "everything", is_flag=True, help="Show every row, not a summary.")
def run(file: Path, json: bool, settings: Sequence[str], everything: bool, **options: Any) -> None:
    """Train the models, make the reports and test the expectations."""
    from grammarlang.render.summary import Summary
    from grammarlang.render.terminal import console

    def summarize(results: "Results") -> None:
        if not results.parts:
            _note("There is nothing to show: add a `train`, a `report` or an `expect`.")
        (summary := Summary(console(), everything)).show(results.parts)
        if summary.shortened and not options["out"]:
            _note("This is a summary. For every row, add --all, --json or --out DIR.")

    program = _load(file, settings)
    if not _perform(program, program.run, _print_json if json else summarize, **options).passed:
        sys.exit(FAILED_EXPECTATION)


@main.command()
@file_argument
@click.option("--explain", is_flag=True, help="Show the segments that every class and constraint holds.")
@json_option
@set_option
def check(file: Path, explain: bool, json: bool, settings: Sequence[str]) -> None:
    """List every error in a grammar and its data, without training."""
    program = _load(file, settings)
    if json or explain:
        results = program.explain()
        for note in results.notes:
            _note(note)
        if json:
            _print_json(results)
            return
        for table in results.parts:
            _print_table(table)
    found = ", ".join(counted(number, noun) for noun, number in program.census().items())
    _note(f"{file.name} has no errors: {found}.", stderr=False)


@main.command()
@file_argument
@click.argument("words", nargs=-1, required=True)
@click.option("--form", metavar="COLUMN", help="The column of forms, if WORDS has a header.")
@training_options
def score(
    file: Path, words: Sequence[str], form: str | None, json: bool, settings: Sequence[str], **options: Any
) -> None:
    """Give forms their penalties and log probabilities. WORDS is a file of them, or forms in brackets: '[blik]'.

    FILE is a saved model, or any grammar; its models are trained first. A long or redirected table is tab-separated.
    """
    from grammarlang.render.text import printable

    def list_scores(results: "Results") -> None:
        if not sys.stdout.isatty():
            click.echo(results["scores"].tsv(), nl=False, color=True)
        elif len(table := results["scores"]) > LONGEST_DRAWN_TABLE:
            click.echo(printable(table.tsv()), nl=False)
        else:
            _print_table(table, without="data")

    files = [] if all(word[:1] + word[-1:] == "[]" for word in words) else [Path(words[0])]
    if files and len(words) > 1:
        raise click.UsageError("WORDS is one file, or forms that are each in square brackets.")
    program = _load(file, settings)
    action = partial(program.score, files[0] if files else words, column=form)
    _perform(program, action, _print_json if json else list_scores, table="scores", reads=files, **options)


@main.command("eval")
@file_argument
@click.argument("forms", nargs=-1, required=True)
@click.option(
    "--show",
    type=click.Choice(["closest", "winners", "contenders", "all"]),
    default="closest",
    help="Which candidates.",
)
@training_options
def evaluate(
    file: Path, forms: Sequence[str], show: "Shown", json: bool, settings: Sequence[str], **options: Any
) -> None:
    """Show the tableau for FORMS, on any level: /bad/, or '[bat]' to comprehend, or both for a learning step.

    The model is the untrained grammar, unless --only names another or the file gives it no values.
    """
    from grammarlang.render.summary import Summary
    from grammarlang.render.terminal import console

    def draw_tableaux(results: "Results") -> None:
        Summary(console(), everything=True).show(results.parts)

    program = _load(file, settings)
    action = partial(program.evaluate, forms, show=show)
    _perform(program, action, _print_json if json else draw_tableaux, table="tableau", **options)


@main.command("import")
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--priors", type=click.Choice(["maxent-tool", "maxent.ot"]), help="Whose file of priors it is.")
@click.option("--out", type=PATH, metavar="DIR", help="Write the grammar here, named after the first file.")
def import_(files: Sequence[Path], priors: Any, out: Path | None) -> None:
    """Make one grammar of other tools' files: Praat's, OTSoft's, the MaxEnt tools' or the UCLA learner's."""
    from grammarlang.api.files import write_new
    from grammarlang.render.text import printable

    text = grammarlang.import_files(files, priors, out or Path())
    if out:
        write_new(out, {f"{files[0].stem}.phon": text.encode()})
    else:
        click.echo(printable(text) if sys.stdout.isatty() else text, nl=False, color=True)


@main.command()
@file_argument
@click.option("--to", "tool", required=True, type=click.Choice(TOOLS), help="The format.")
@click.option("--out", required=True, type=PATH, metavar="DIR", help="Write the files here.")
@click.option("--under", metavar="MODEL", help="Train this model, and export its values and its data.")
@click.option("--constraint", multiple=True, metavar="NAME", help="Draw only this one's automaton; may be repeated.")
@set_option
def export(
    file: Path, tool: str, out: Path, under: str | None, constraint: Sequence[str], settings: Sequence[str]
) -> None:
    """Write a grammar and its data for another tool. Computed candidates go out as their contenders."""
    from grammarlang.api.files import write_new

    program = _load(file, settings)
    with _busy("Exporting"):
        write_new(out, program.export(tool, under, constraint))


@main.command()
@click.argument("name", required=False)
@click.option("--out", type=PATH, metavar="DIR", help="Copy the grammar, or all of them, here with their data.")
@json_option
def examples(name: str | None, out: Path | None, json: bool) -> None:
    """List the shipped grammars, or print the one called NAME."""
    from grammarlang.api.shipped import named

    grammars, catalogue = named(name), grammarlang.examples
    if out:
        grammarlang.copy_examples(out, name)
    elif json:
        _print_json(grammarlang.Results([catalogue()]))
    elif name:
        click.echo(grammars[0].read_text("utf-8"), nl=False)
    else:
        _print_table(catalogue(), without="path")
        _note("Run one by its name, or copy it to edit: grammarlang examples NAME --out DIR")


@main.command()
@click.option("--stdio", is_flag=True, hidden=True)  # some editors always pass it
def lsp(stdio: bool) -> None:
    """Serve an editor over standard input and output: errors as you type, and a class's segments on hover."""
    from importlib.util import find_spec

    if not find_spec("pygls"):
        raise error(Place("lsp"), "the language server needs pygls", "install it: `pip install pygls`")
    from grammarlang.editing.server import serve

    serve()


def _load(file: Path, settings: Sequence[str]) -> "Program":
    with _busy(f"Reading {file.name}"):
        return grammarlang.load(file, settings)


def _busy(doing: str) -> "AbstractContextManager[Progress]":
    from grammarlang.render.terminal import console, progress_bars

    return progress_bars(console(stderr=True), doing)


def _perform(
    program: "Program",
    action: Callable[..., "Results"],
    display: Callable[["Results"], None],
    only: Iterable[str],
    out: Path | None,
    table: str = "",
    reads: Iterable[Path] = (),
    **workers: Any,
) -> "Results":
    """Whatever was finished is saved and shown before any error is. An action that makes one `table` saves no model."""
    from grammarlang.render.folder import Folder

    known = (*program.trained, program.untrained)
    names = [name.strip() for given in only for name in ([given] if given in known else given.split(","))]
    if out:
        folder = Folder(out, [*program.files, *reads])
        folder.prepare([] if table else program.saved_names(names), [table] if table else [])
    try:
        with _busy("Running") as progress:
            results = action(only=names, progress=progress, **workers)
    except grammarlang.Unfinished as failure:
        results = failure.results
    for note in results.notes:
        _note(note)
    if out:
        with results.despite_errors():
            with _busy("Writing the results"):
                written = results.save(out)
            _note(f"Wrote {counted(len(written), 'file')} to {out}.")
    display(results)
    if results.errors:
        raise GrammarError(*dict.fromkeys(results.errors))
    return results


def _print_json(results: "Results") -> None:
    click.echo(results.json(), nl=False, color=True)


def _print_table(table: "Table", without: str = "") -> None:
    from grammarlang.render.terminal import console, draw
    from grammarlang.render.views import as_set

    if headings := [heading for heading in table.columns if heading != without]:
        title = table.name.replace("_", " ").capitalize() + f" ({len(table):,})"
        draw(console(), title, headings, ([as_set(table, h, row[h]) for h in headings] for row in table))


def _note(message: str, stderr: bool = True) -> None:
    from grammarlang.render.terminal import console, say

    say(console(stderr), message)
