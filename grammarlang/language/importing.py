"""Other tools' files as the text of one grammar. A file is known by what it holds, not by its name."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grammarlang.errors import Diagnostics, Place, each, error, suggest
from grammarlang.formats import praat, ucla
from grammarlang.formats.chart import VALUES, Chart, read_chart
from grammarlang.formats.numbers import read_number
from grammarlang.formats.otsoft import read_otsoft
from grammarlang.formats.sheet import Sheet, read_sheet
from grammarlang.formats.tableaux import Counted, Tableaux
from grammarlang.formats.text import shown
from grammarlang.language.multilevel.saving import write_tableaux
from grammarlang.language.printer import write_sounds
from grammarlang.phonology.data import Column
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.spelling import LETTER, quoted, quoted_name
from grammarlang.tables import unused


@dataclass
class Imports:
    """What the files hold, by kind."""

    tableaux: dict[str, Tableaux] = field(default_factory=dict)
    distributions: dict[str, list[Counted]] = field(default_factory=dict)
    priors: list[tuple[str, float, float, Place]] = field(default_factory=list)
    fixed: list[tuple[str, str, Place]] = field(default_factory=list)
    chart: Chart = field(default_factory=dict)
    lists: dict[str, tuple[Path, Sheet]] = field(default_factory=dict)
    tiers: dict[str, str] = field(default_factory=dict)
    learned: list[ucla.Learned] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_files(paths: Sequence[Path], priors: str | None, folder: Path) -> tuple[str, list[str]]:
    """The grammar, to be kept in `folder`, and notes for the user."""
    found = Imports()
    each(lambda path: _read(path, found, priors), paths)
    mapping = found.tableaux or found.distributions or found.priors or found.fixed
    if mapping and (found.chart or found.lists or found.tiers or found.learned):
        raise error(
            Place(shown(paths[0])),
            "some of these files are about tableaux, and some about phonotactics",
            "import them apart",
        )
    lines = _tableaux(found) if mapping else _phonotactics(found, folder)
    names = ", ".join(" ".join(path.name.split()) for path in paths)
    return "\n".join([f"% Imported from {names}.", "", *lines]).rstrip() + "\n", found.notes


def _read(path: Path, found: Imports, priors: str | None) -> None:
    place = Place(shown(path))
    name = unused(path.stem, [*found.tableaux, *found.distributions, *found.lists])
    if values := praat.praat_values(path, place):
        if values.kind.startswith("OT"):
            found.tableaux[name] = praat.read_grammar(values)
        else:
            found.distributions |= _distributions(name, path, values)
        return
    sheet = read_sheet(path, place)
    rows, body = sheet.rows, [cells for cells in sheet.rows[1:] if len(cells) > 1]
    lines = [line.strip() for line in sheet.lines if line.strip()]
    if ucla.is_grammar(sheet):
        found.learned += ucla.read_grammar(sheet)
    elif all(projections := [ucla.PROJECTION.fullmatch(line) for line in lines]):
        found.tiers |= {m[1]: ucla.matrix(m[2], sheet.place(n)) for n, m in enumerate(projections) if m}
    elif all(re.fullmatch(r"[-+]\w+", line) for line in lines):
        found.notes.append(f"{path.name} limits the features of trigrams. The search here needs no such limit.")
    elif len(body) > 1 and not VALUES.keys().isdisjoint({c for cells in body for c in cells[1:]} - {"0"}):
        found.chart |= read_chart(path, place, diagnostics := Diagnostics())
        diagnostics.stop_on_errors()
        found.notes += map(str, diagnostics)
    elif [cells[0] for cells in rows] == ["", *rows[0][1:]]:
        found.fixed += [
            (r[0], rows[0][n], sheet.place(i))
            for i, r in enumerate(rows)
            for n in range(1, len(r))
            if i and r[n] not in ("", "0")
        ]
    elif all(len(cells) == 3 for cells in rows) and all(
        None not in map(read_number, cells[1:]) for cells in rows[len(rows) > 1 :]
    ):
        found.priors += _priors(sheet, priors)
    elif (
        max(map(len, rows)) > 3
        and sum(len(cells) > 2 and read_number(cells[-1].strip("*!") or "0") is not None for cells in rows)
        > len(rows) / 3
    ):
        found.tableaux[name] = read_otsoft(path, place)
    elif all(len(symbol) < 8 for cells in rows for symbol in cells[0].split()) and any(
        " " in cells[0] for cells in rows
    ):
        found.lists[name] = path, sheet
    else:
        kinds = (
            "tableaux, Praat's grammars and distributions, priors, charts, spaced word lists, projections and grammars"
        )
        raise error(sheet.place(0), "this is no kind of file that can be imported", f"those are {kinds}")


def _distributions(name: str, path: Path, values: praat.Values) -> Iterator[tuple[str, list[Counted]]]:
    """Each column of a Distributions file is a data set."""
    labels = praat.column_labels(values) if values.kind == "Distributions" else []
    for label in labels if len(labels) > 1 else [None]:
        again = praat.praat_values(path, values.place) or values
        yield (
            f"{name} {label}" if label else name,
            praat.read_distribution(again, Column(label, values.place) if label else None),
        )


def _priors(sheet: Sheet, tool: str | None) -> Iterator[tuple[str, float, float, Place]]:
    headed = read_number(sheet.rows[0][1]) is None
    if not (tool or (headed and sheet.rows[0][2].casefold() == "sigma")):
        cause = "the third column is σ² in the MaxEnt Grammar Tool's priors, and σ in maxent.ot's"
        raise error(sheet.place(0), cause, "say which: `--priors maxent-tool` or `--priors maxent.ot`")
    for n in range(headed, len(sheet.rows)):
        name, mean, spread = sheet.rows[n][0], *(read_number(cell) or 0 for cell in sheet.rows[n][1:])
        if not 0 < spread <= 1e15:
            raise error(sheet.place(n, sheet.rows[n][2]), "a prior's spread must be above 0")
        # The MaxEnt Grammar Tool's penalty lacks the half.
        yield name, mean, spread / 2 if tool == "maxent-tool" else spread**2, sheet.place(n, name)


def _tableaux(found: Imports) -> Iterator[str]:
    constraints = {c.name: c for typed in found.tableaux.values() for c in typed.constraints}
    full = {c.alias: name for name, c in constraints.items()} | {name: name for name in constraints}
    data = dict(found.distributions)

    def named(name: str, place: Place) -> str:
        if name not in full:
            raise error(
                place,
                f"no tableaux here have a constraint `{name}`",
                suggest(name, constraints, "import them together"),
            )
        return quoted_name(full[name])

    fixed, sets = [(named(a, place), named(b, place)) for a, b, place in found.fixed], []
    for name, typed in found.tableaux.items():
        rows, inputs = [], dict[str | None, int]()
        for given, own in typed.tableaux:
            inputs[given] = inputs.get(given, 0) + 1
            given = given if inputs[given] == 1 else f"{given} ({inputs[given]})"
            rows += [(given, row.output, 0 if typed.overt else row.frequency, enumerate(row.marks)) for row in own]
            if heard := {row.output: row for row in own if typed.overt and row.frequency}:
                counted = (Counted((given or "", output), row.frequency, row.place) for output, row in heard.items())
                data.setdefault(f"{name} overt", []).extend(counted)
        yield from write_tableaux(name, [c.name for c in typed.constraints], rows)
        fixed += [
            (quoted_name(typed.constraints[a].name), quoted_name(typed.constraints[b].name)) for a, b in typed.fixed
        ]
        sets += [name] * any(row[2] for row in rows)
    for name, counts in data.items():
        yield f"data {quoted_name(name)}"
        yield from (f"  {' '.join(map(quoted, row.forms))} {row.frequency:.12g}" for row in counts if row.frequency)
        yield ""
    priors = {
        named(name, place): f" prior {mean:.12g} variance {variance:.12g}"
        for name, mean, variance, place in found.priors
    }
    values = []
    for c in constraints.values():
        name, value = quoted_name(c.name), "" if c.value is None else f" = {c.value!r}"
        if value or name in priors:
            values.append(
                f"  {name}{value}{f' plasticity {c.plasticity!r}' * (c.plasticity != 1)}{priors.get(name, '')}"
            )
    yield from ["values", *values, ""] * bool(values)
    yield from [*(f"fixed {higher} >> {lower}" for higher, lower in fixed), ""] * bool(fixed)
    if not found.tableaux:
        found.notes.append("These data need tableaux: import their grammar together with them.")
        return
    first, sets = next(iter(found.tableaux.values())), [*data, *sets]
    # Several winners of one input are variation, which a ranking cannot fit.
    varied = priors or first.overt or any(sum(row.frequency > 0 for row in rows) > 1 for _, rows in first.tableaux)
    theory = first.theory or ("maxent" if varied else "ot")
    yield from [f"theory {theory}", ""]
    if sets:
        yield from ["train learned", f"  data {quoted_name(sets[0])}"]
        yield from ["  learner rcd"] * (not first.theory and theory == "ot") + [f"  leak {first.leak!r}"] * bool(
            first.leak
        )


def _phonotactics(found: Imports, folder: Path) -> Iterator[str]:
    listed = [s for c in found.learned for group in (*c.segments, c.skipped) for s in group if s not in ("<#", "#>")]
    heard = [symbol for _, sheet in found.lists.values() for cells in sheet.rows for symbol in cells[0].split()]
    segments = tuple(found.chart or dict.fromkeys(listed + heard))
    features = {
        name: tuple(row.get(name, 0) for row in found.chart.values()) for row in found.chart.values() for name in row
    }
    if segments:
        yield from write_sounds(Inventory(segments, features))
    if not found.chart and (found.tiers or any(not c.segments for c in found.learned)):
        found.notes.append("This needs its feature chart: import that too, or add a line `segments from`.")
    tiers = {name: unused("".join(re.findall(LETTER, name)) or "tier", segments) for name in found.tiers}
    yield from [*(f"tier {tiers[name]} = {term}" for name, term in found.tiers.items()), ""] * bool(tiers)
    learning = None
    for name, (path, sheet) in found.lists.items():
        labels = max(map(len, sheet.rows)) - 1 if any(read_number(c) is None for c in sheet.column(1, 0) if c) else 0
        yield f"data {quoted_name(name)} from {quoted(Path(os.path.relpath(path, folder)).as_posix())}"
        yield from ["  columns " + ", ".join(["form", "label", *(f"label{n}" for n in range(2, labels + 1))])] * bool(
            labels
        )
        yield ""
        learning = learning or (None if labels or "test" in name.casefold() else name)
    if found.learned:
        yield "structural"
        for c in found.learned:
            if c.segments and not found.chart:
                pattern = " ".join(map(ucla.listed_term, c.segments))
                tier = f"^{ucla.listed_term(c.skipped)}" if c.skipped else None
            else:
                pattern = c.pattern
                tier = c.tier and (ucla.matrix(c.tier, Place("")) if c.tier[0] in "+-" else tiers.get(c.tier, c.tier))
            yield f"  {f'* {pattern}' + (f' on {tier}' if tier else ''):60} weight {c.weight!r}"
        yield ""
    elif learning:
        yield from ["train learned", f"  data {quoted_name(learning)}", "  induce auto"]
        yield from [f"  tiers {', '.join(tiers.values())}"] * bool(tiers) + [""]
    for name in found.lists if found.learned or learning else ():
        if name != learning:
            yield from ["report scores", f"  data {quoted_name(name)}", ""]
