"""Constraints' automata as files for Graphviz."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from grammarlang.analysis.diagrams import Labels
from grammarlang.api.multilevel.program import Mappings
from grammarlang.api.onelevel.program import OneLevel
from grammarlang.api.program import Program
from grammarlang.compiler.automata import compile_pattern
from grammarlang.compiler.minimal import Arc, arcs_of, minimal
from grammarlang.errors import Place, error
from grammarlang.phonology.constraints import Model, Names, Reference
from grammarlang.phonology.inventory import MORPHEME_EDGE
from grammarlang.phonology.links import Correspondence, Criterion
from grammarlang.phonology.patterns import Pattern, slots
from grammarlang.render.dot import as_dot

MOST_STATES = 500
LEFT_OUT = "not-drawn.txt"


@dataclass(frozen=True)
class Subject:
    name: str
    body: object
    levels: str
    arcs: Callable[[], Iterable[Arc]]


def automata(program: Program, model: str, only: Sequence[str] = ()) -> dict[str, bytes]:
    """A file for each constraint of the model, or for those named, and a list of any that cannot be drawn."""
    if isinstance(program, OneLevel):
        subjects, labels = _phonotactic(program, model)
    else:
        assert isinstance(program, Mappings)
        subjects, labels = _multilevel(program, model)
    if not subjects:
        repair = "name a trained model with `--under`" if program.trained and model == program.untrained else ""
        raise error(program.place, f"`{model}` has no constraints to draw", repair)
    names = Names([subject.name for subject in subjects])
    references = [Reference(unicodedata.normalize("NFC", name), Place("--constraint", 0, name)) for name in only]
    chosen = sorted({n for reference in references for n in names.find(reference)}) or range(len(subjects))
    files, left_out = {}, []
    for number in chosen:
        subject, body = subjects[number], subjects[number].body
        if not isinstance(body, Pattern | Correspondence):
            left_out.append(f"`{subject.name}` is about whole forms, and has no automaton")
            continue
        arcs = minimal(subject.arcs())
        if (states := 1 + max(arc.target for arc in arcs)) > MOST_STATES:
            left_out.append(f"`{subject.name}` has {states:,} states, and at most {MOST_STATES} are drawn")
        else:
            written = f"* {body}" if isinstance(body, Pattern) else ""
            title = [subject.name, written * (written not in subject.name), subject.levels]
            terms = body.terms if isinstance(body, Pattern) else (*body.left, *body.upper, *body.lower, *body.right)
            drawing = as_dot(title, labels.arrows(arcs, slots(tuple(filter(None, terms)))))
            files[_file(number + 1, len(subjects), subject.name)] = drawing.encode()
    if not files:
        raise error(program.place, f"there is nothing to draw: {left_out[0]}")
    return files | ({LEFT_OUT: "".join(f"{line}.\n" for line in left_out).encode()} if left_out else {})


def _phonotactic(program: OneLevel, name: str) -> tuple[list[Subject], Labels]:
    inventory, constraints = program.grammar.inventory, program.grammar.constraints
    if name != program.untrained:
        constraints = model.constraints if isinstance(model := program.model(name), Model) else ()
    segments = len(inventory.segments)

    def arcs(pattern: Pattern, place: Place) -> Iterable[Arc]:
        return arcs_of(compile_pattern(pattern, segments, place), [*range(segments), *range(MORPHEME_EDGE, 0)])

    subjects = [Subject(c.name, c.pattern, "", partial(arcs, c.pattern, c.place)) for c in constraints]
    return subjects, Labels(inventory, {}, program.place)


def _multilevel(program: Mappings, name: str) -> tuple[list[Subject], Labels]:
    """Training adds no constraints here, so none is needed."""
    from grammarlang.compiler.correspondence import compile_correspondence
    from grammarlang.compiler.spaces import Generated

    grammar, system, space = program.grammar, program.grammar.system, program.space
    if not isinstance(space, Generated):
        raise error(program.place, "typed tableaux list their marks, and have no automata")

    def arcs(c: Criterion) -> Iterable[Arc]:
        if isinstance(c.body, Pattern):
            return arcs_of(space.automaton(c.body, c.within, c.place), space.symbols)
        assert isinstance(c.body, Correspondence)
        columns = list(space.links[c.level].columns)
        rows = compile_correspondence(c.body, columns, space.tags[c.within] if c.within else None, c.place)
        return (Arc(source, columns[column], marks, target) for source, column, marks, target in rows.tolist())

    def subject(c: Criterion) -> Subject:
        levels = system.levels[c.level : c.level + 2 - isinstance(c.body, Pattern)]
        where = f"on {' → '.join(level.name for level in levels)}" + f", in {c.within}" * bool(c.within)
        return Subject(c.name, c.body, where, partial(arcs, c))

    numbers = grammar.courses[name].constraints if name in grammar.courses else range(len(system.constraints))
    return [subject(system.constraints[n]) for n in numbers], Labels(system.inventory, space.tags, program.place)


def _file(number: int, among: int, name: str) -> str:
    """The number keeps apart the names that differ only in signs or letter case."""
    return "-".join([str(number).zfill(len(str(among))), *re.findall(r"\w+", name)])[:50] + ".dot"
