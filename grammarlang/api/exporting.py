"""A grammar and its data as the files of another tool."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from grammarlang.api.multilevel.program import Mappings
from grammarlang.api.onelevel.program import OneLevel
from grammarlang.api.program import Program
from grammarlang.errors import Place, error, suggest
from grammarlang.formats import otsoft, praat, ucla
from grammarlang.formats.filenames import escaped
from grammarlang.formats.numbers import unmistakable
from grammarlang.formats.tableaux import Tableaux
from grammarlang.phonology.constraints import Model, Prior
from grammarlang.phonology.multilevel import Selection
from grammarlang.tables import count

TABLEAU_TOOLS = ("praat", "otsoft", "xlsx", "ot-help", "maxent-tool", "maxent.ot", "hidden")
HEADINGS = {"maxent.ot": ("Input", "Output", "Frequency"), "hidden": ("input", "output", "hidden", "probability")}


def export_files(program: Program, tool: str, under: str | None, constraints: Sequence[str] = ()) -> dict[str, bytes]:
    (name,) = program.chosen([under or program.untrained])
    if tool == "automata":
        from grammarlang.api.drawing import automata

        return automata(program, name, constraints)
    if constraints:
        raise error(Place("--constraint"), "only automata are written one constraint at a time", "add `--to automata`")
    if isinstance(program, OneLevel) != (tool == "ucla"):
        repair = "write `--to ucla`" if tool != "ucla" else "try `--to praat` or `--to otsoft`"
        raise error(program.place, f"`{tool}` cannot hold this kind of grammar", repair)
    if isinstance(program, OneLevel):
        return _phonotactics(program, name)
    assert isinstance(program, Mappings)
    return _tableaux(program, name, tool)


def _tableaux(program: Mappings, name: str, tool: str) -> dict[str, bytes]:
    from grammarlang.analysis.multilevel.listing import typed
    from grammarlang.analysis.multilevel.outcomes import Judge

    grammar, course, stem = program.grammar, program.grammar.courses.get(name), Path(program.place.file).stem
    if tool not in TABLEAU_TOOLS:
        raise error(program.place, f"`{tool}` is not a tool to export to", suggest(tool, TABLEAU_TOOLS))
    model = program.model(name)
    rows = [datum for own in grammar.data.values() for datum in own]
    observed = [n for n, own in grammar.data.items() if any(datum.frequency for datum in own)]
    data = grammar.data[course.data_sets[-1] if course else observed[0]] if course or observed else []
    if grammar.system.typed:
        inputs = dict.fromkeys(program.space.input(Selection((n,), "")) for n in _firsts(program))
        places = dict.fromkeys(inputs, program.place)
    else:
        rows += [question.datum for inquiry in grammar.inquiries for question in inquiry.questions]
        places = {datum.production: datum.place for datum in rows if datum.production}
        claims = [(query, p.place) for p in grammar.predictions for query in p.queries if isinstance(query, tuple)]
        places |= {program.space.input(query): place for query, place in claims if query[0] is not None}
    if not places:
        raise error(
            program.place, "the grammar names no inputs to make tableaux of", "add `data`, or a `report tableau`"
        )
    tableaux, pairs = typed(Judge(program.space, model), data, places)
    flat = tableaux.tableaux[0][0] is None
    if tool == "praat":
        tableaux.leak = course.leak if course else 0.0
        files = {f"{stem}.{'OTMulti' if flat else 'OTGrammar'}": praat.write_grammar(tableaux).encode()}
        kind = "PairDistribution" if pairs and len(pairs[0].forms) == 2 else "Distributions"
        return files | ({f"{stem}.{kind}": praat.write_distribution(pairs).encode()} if pairs else {})
    if flat or (tableaux.overt and tool != "hidden"):
        repair = "write `--to praat`" + ("" if flat else " or `--to hidden`, or give each row's full structure")
        raise error(program.place, f"`{tool}` cannot hold {'several levels' if flat else 'hidden structure'}", repair)
    default = Prior(0, course.variance if course else math.inf)
    priors = [grammar.system.constraints[number].prior or default for number in model.constraints]
    return _tables(tableaux, priors, stem, tool)


def _firsts(program: Mappings) -> Iterable[int]:
    return {candidate.input: n for n, candidate in enumerate(program.grammar.system.typed)}.values()


def _tables(tableaux: Tableaux, priors: Sequence[Prior], stem: str, tool: str) -> dict[str, bytes]:
    rows = list(otsoft.rows_of(tableaux, HEADINGS.get(tool, ())))
    if tool == "xlsx":
        from grammarlang.formats.workbook import write_workbook

        return {f"{stem}.xlsx": write_workbook(rows)}
    ending, separator = (".csv", ",") if tool == "maxent.ot" else (".txt", "\t")
    files = {stem + ending: _separated(rows + [["[end of tableaux]"]] * (tool == "ot-help"), separator)}
    names = [constraint.name for constraint in tableaux.constraints]
    if tool.startswith("maxent") and any(prior.variance < math.inf for prior in priors):
        # Neither tool can leave a prior out, so a missing one is very wide.
        variances = [min(prior.variance, 1e12) for prior in priors]
        spreads = [2 * variance if tool == "maxent-tool" else math.sqrt(variance) for variance in variances]
        table = [
            [name, count(prior.mean), count(spread)] for name, prior, spread in zip(names, priors, spreads, strict=True)
        ]
        files[f"{stem}-priors{ending}"] = _separated(
            [["Constraint", "Mu", "Sigma"]] * (tool == "maxent.ot") + table, separator
        )
    if tool == "otsoft" and tableaux.fixed:
        above = [[name, *("1" * ((a, b) in tableaux.fixed) for b in range(len(names)))] for a, name in enumerate(names)]
        files[f"{stem}-apriori.txt"] = _separated([["", *names], *above])
    return files


def _phonotactics(program: OneLevel, name: str) -> dict[str, bytes]:
    inventory, constraints = program.grammar.inventory, program.grammar.constraints
    files = {"Features.txt": _separated(ucla.chart_rows(inventory))} if inventory.features else {}
    for own, data in program.data.items():
        extra = (
            [list(map(count, data.frequencies))] if set(data.frequencies) != {1} else list(data.columns.values())[:1]
        )
        files[f"data-{escaped(own)}.txt"] = _separated(zip(inventory.spell(data.forms), *extra, strict=True))
    if name != program.untrained or (constraints and all(c.weight is not None for c in constraints)):
        if not isinstance(model := program.model(name), Model):
            raise error(program.place, f"`{name}` has no constraints to export")
        rows, projections = ucla.write_grammar(model)
        files["grammar.txt"] = _separated(rows)
        files |= {"Projections.txt": "".join(line + "\n" for line in projections).encode()} if projections else {}
    return files


def _separated(rows: Iterable[Sequence[object]], separator: str = "\t") -> bytes:
    text = io.StringIO()
    cells = ([unmistakable(repr(float(cell))) if isinstance(cell, float) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(cells)
    return text.getvalue().encode()
