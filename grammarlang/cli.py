"""The command line. Each command imports what it needs, so that `--help` answers at once."""

import gc
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grammarlang.errors import GrammarError, Place, counted, error, listing, suggest

if TYPE_CHECKING:
    from grammarlang.api.program import Program
    from grammarlang.api.results import Results
    from grammarlang.render.folder import Folder
    from grammarlang.tables import Table

FAILED_EXPECTATION, BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 1, 2, 130, 141
LONGEST_DRAWN_TABLE = 500
TOOLS = ["praat", "otsoft", "xlsx", "ot-help", "maxent-tool", "maxent.ot", "hidden", "ucla", "automata"]

PATH = click.Path(path_type=Path, readable=False)
file_argument = click.argument("file", type=PATH)
json_option = click.option("--json", "json", is_flag=True, help="Print every table as one JSON object.")
set_option = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Change a setting in every train; MODEL.KEY, in one."
)


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--out", type=PATH, metavar="DIR", help="Also write report.html, the tables and the models here."),
        click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
        set_option,
        click.option(
            "--only", "--under", "only", multiple=True, metavar="NAME", help="Use only this model; may be repeated."
        ),
        json_option,
    ):
        command = option(command)
    return command


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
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
def run(
    file: Path,
    json: bool,
    only: Sequence[str],
    settings: Sequence[str],
    jobs: int | None,
    out: Path | None,
    everything: bool,
) -> None:
    """Train the models, make the reports and test the expectations."""
    from grammarlang.render.folder import Folder
    from grammarlang.render.summary import Summary
    from grammarlang.render.terminal import console, progress_bars

    program = _load(file, settings)
    only = _names(only, program)
    if folder := Folder(out, program.files) if out else None:
        folder.prepare(name for name in program.chosen(only) if name in program.trained)
    with progress_bars(console(stderr=True)) as progress:
        results = program.run(only, jobs, progress)
    _save(results, folder)
    if json:
        _print_json(results.parts)
    elif not results.parts:
        _note("There is nothing to show: add a `train`, a `report` or an `expect`.")
    else:
        summary = Summary(console(), everything)
        summary.show(results.parts)
        if summary.shortened and not folder:
            _note("This is a summary. For every row, add --all, --json or --out DIR.")
    if not results.passed:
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
        _save(results := program.explain(), None)
        if json:
            _print_json(results.parts)
            return
        for table in results.parts:
            _print_table(table)
    found = ", ".join(counted(number, noun) for noun, number in program.census().items())
    _note(f"{file.name} has no errors: {found}.", stderr=False)


@main.command()
@file_argument
@click.argument("words", type=PATH)
@click.option("--form", metavar="COLUMN", help="The column of forms, if WORDS has a header.")
@training_options
def score(
    file: Path,
    words: Path,
    form: str | None,
    json: bool,
    only: Sequence[str],
    settings: Sequence[str],
    jobs: int | None,
    out: Path | None,
) -> None:
    """Give each form in WORDS its penalty and log probability.

    FILE is a saved model, or any grammar; its models are trained first. A long or redirected table is tab-separated.
    """
    from grammarlang.api.onelevel import OneLevel
    from grammarlang.render.folder import Folder
    from grammarlang.render.terminal import console, diagnose, progress_bars
    from grammarlang.render.text import as_tsv, printable

    program, messages = _load(file, settings), console(stderr=True)
    if not isinstance(program, OneLevel):
        raise error(program.place, "only a one-level grammar gives phonotactic scores", "try `grammarlang eval`")
    data, warnings = program.read_words(words, form)
    diagnose(messages, warnings)
    if folder := Folder(out, [*program.files, words]) if out else None:
        folder.prepare([])
    with progress_bars(messages) as progress:
        results = program.score(data, _names(only, program), jobs, progress)
    _save(results, folder)
    (table,) = results.parts
    if json:
        _print_json([table])
    elif not sys.stdout.isatty():
        click.echo(as_tsv(table), nl=False, color=True)
    elif len(table) > LONGEST_DRAWN_TABLE:
        click.echo(printable(as_tsv(table)), nl=False)
    else:
        _print_table(table, without="data")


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
    file: Path,
    forms: Sequence[str],
    show: str,
    json: bool,
    only: Sequence[str],
    settings: Sequence[str],
    jobs: int | None,
    out: Path | None,
) -> None:
    """Show the tableau for FORMS, on any level: /bad/, or '[bat]' to comprehend, or both for a learning step.

    The model is the untrained grammar, unless --only names another or the file gives it no values.
    """
    from grammarlang.api.mappings import Mappings
    from grammarlang.render.folder import Folder
    from grammarlang.render.summary import Summary
    from grammarlang.render.terminal import console, progress_bars

    program = _load(file, settings)
    if not isinstance(program, Mappings):
        raise error(program.place, "a one-level grammar has no tableaux", "try `grammarlang score`")
    if folder := Folder(out, program.files) if out else None:
        folder.prepare([])
    with progress_bars(console(stderr=True)) as progress:
        results = program.evaluate(forms, _names(only, program), show, jobs, progress)
    _save(results, folder)
    if json:
        _print_json(results.parts)
    else:
        Summary(console(), everything=True).show(results.parts)


@main.command("import")
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--priors", type=click.Choice(["maxent-tool", "maxent.ot"]), help="Whose file of priors it is.")
@click.option("--out", type=PATH, metavar="DIR", help="Write the grammar here, named after the first file.")
def import_(files: Sequence[Path], priors: str | None, out: Path | None) -> None:
    """Make one grammar of other tools' files: Praat's, OTSoft's, the MaxEnt tools' or the UCLA learner's."""
    from grammarlang.language.importing import import_files

    text, notes = import_files(files, priors, out or Path())
    for note in notes:
        _note(note)
    if out:
        _write_new(out, {f"{files[0].stem}.phon": text.encode()})
    else:
        from grammarlang.render.text import printable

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
    from grammarlang.api.exporting import export_files

    _write_new(out, export_files(_load(file, settings), tool, under, constraint))


@main.command()
@click.argument("name", required=False, type=PATH)
@click.option("--out", type=PATH, metavar="DIR", help="Copy the grammar, or all of them, here with their data.")
@json_option
def examples(name: Path | None, out: Path | None, json: bool) -> None:
    """List the shipped grammars, or print the one called NAME."""
    from grammarlang.api.shipped import catalogue, companions, shipped

    grammars = [path for path in shipped().values() if name is None or str(name) in (path.name, path.stem)]
    if not grammars:
        raise error(Place(str(name)), "no shipped grammar has this name", suggest(str(name), shipped()))
    if out:
        _write_new(out, {relative: content for path in grammars for relative, content in companions(path).items()})
    elif json:
        _print_json([catalogue()])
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
    from grammarlang.api.loading import load
    from grammarlang.api.shipped import stand_in
    from grammarlang.render.terminal import console, diagnose

    if shipped := stand_in(file):
        _note(f"There is no file {file} here, so the shipped {shipped.name} is used.")
    program = load(shipped or file, settings)
    diagnose(console(stderr=True), program.warnings)
    return program


def _write_new(out: Path, files: Mapping[str, bytes]) -> None:
    """These are files to edit, so none is ever replaced."""
    from grammarlang.render.folder import Folder

    if present := [name for name in files if os.path.lexists(out / name)]:
        raise error(Place(str(out)), f"this folder already holds {listing(present)}", "choose another folder")
    Folder(out).write(files)
    _note(f"Wrote {listing(files)} to {out}.")


def _names(only: Sequence[str], program: "Program") -> list[str]:
    return [name.strip() for given in only for name in ([given] if given in program.trained else given.split(","))]


def _save(results: "Results", folder: "Folder | None") -> None:
    for note in results.notes:
        _note(note)
    if folder:
        written = folder.save(results.tables, results.saved)
        _note(f"Wrote {counted(len(written), 'file')} to {folder.path}.")


def _print_json(parts: Sequence["Table"]) -> None:
    from grammarlang.render.text import as_json
    from grammarlang.tables import merge

    click.echo(as_json(merge(parts)), nl=False, color=True)


def _print_table(table: "Table", without: str = "") -> None:
    from grammarlang.render.terminal import console, draw

    if headings := [heading for heading in table.columns if heading != without]:
        title = table.name.replace("_", " ").capitalize() + f" ({len(table):,})"
        draw(console(), title, headings, ([row[heading] for heading in headings] for row in table))


def _note(message: str, stderr: bool = True) -> None:
    from grammarlang.render.terminal import console, say

    say(console(stderr), message)
