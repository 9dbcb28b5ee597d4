"""The reports and expectations of a grammar with several levels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from grammarlang.errors import GrammarError, each, error, listing
from grammarlang.language.multilevel.data import only_set
from grammarlang.language.multilevel.levels import ChainReader, level_named
from grammarlang.language.multilevel.rankings import Constraints
from grammarlang.language.rows import Reader, all_written, written
from grammarlang.language.settings import by_key, choice, known
from grammarlang.language.source import Source
from grammarlang.language.syntax import Block, Node
from grammarlang.phonology.multilevel import (
    Course,
    Datum,
    Dominates,
    HasValue,
    Inquiry,
    Loses,
    Maps,
    Often,
    Prediction,
    Question,
)
from grammarlang.phonology.theories import HG, OT, Theory

REPORTS = {
    "tableau": ("data", "models", "show", "samples"),
    "frequencies": ("data", "models", "samples"),
    "identification": ("models", "level", "samples"),
    "ranking": ("data",),
    "typology": ("data", "theory"),
    "comparison": ("models",),
}
SHOWS = ("closest", "winners", "contenders", "all")


@dataclass(frozen=True)
class Inquirer:
    source: Source
    reader: Reader
    constraints: Constraints
    data: Mapping[str, Sequence[Datum]]
    trained: Collection[str]
    courses: Mapping[str, Course]
    untrained: str
    theory: Theory

    def inquiries(self) -> tuple[Inquiry, ...]:
        found = []
        for block in self.source.of_kind("report"):
            with self.source.diagnostics.recover():
                found.append(self._inquiry(block))
        return tuple(found)

    def predictions(self) -> tuple[Prediction, ...]:
        found = []
        for block in self.source.of_kind("expect"):
            for line in block.lines:
                with self.source.diagnostics.recover():
                    under = line.first("under") or block.head.first("under")
                    model = self._model(under[0]) if under else self.untrained
                    found.append(Prediction(line[0].written, line.place, model, self._claim(line[0], model)))
        return tuple(found)

    def _model(self, name: Node) -> str:
        if name.text not in (*self.trained, self.untrained, "untrained"):
            raise self.source.unknown(name, "a model", self.trained)
        return self.untrained if name.text == "untrained" else name.text

    def _inquiry(self, block: Block) -> Inquiry:
        kind, place = choice(block.head[0], "a kind of report on several levels", REPORTS), block.head.place
        rows = [line for line in block.lines if line.kind == "row"]
        settings = by_key([line for line in block.lines if line.kind != "row"], self.source)
        settings = known(settings, REPORTS[kind], f"`report {kind}`", self.source)
        if self.source.file_missing:
            raise GrammarError
        if rows and "data" not in REPORTS[kind]:
            raise error(rows[0].place, f"`report {kind}` takes no forms")
        questions = tuple(question for found in each(self._questions, rows) for question in found)
        # A row with no model is about the untrained grammar; a report on a whole data set, about the trained ones.
        models = tuple(self.trained) if self.trained and not (rows and kind == "tableau") else (self.untrained,)
        inquiry = Inquiry(kind, place, questions, () if kind in ("ranking", "typology") else models)
        for key, line in settings.items():
            match key:
                case "models":
                    inquiry = replace(inquiry, models=tuple(dict.fromkeys(each(self._model, line.children))))
                case "data" if line.value.text not in self.data:
                    raise self.source.unknown(line.value, "a data set", self.data)
                case "data":
                    inquiry = replace(inquiry, data=line.value.text)
                case "show":
                    inquiry = replace(inquiry, show=choice(line.value, "something to show", SHOWS))
                case "samples":
                    inquiry = replace(inquiry, samples=line.value.whole("`samples`", 1, 10**9))
                case "theory":
                    theories = each(lambda name: choice(name, "a theory with a typology", ["ot", "hg"]), line.children)
                    inquiry = replace(inquiry, theories=tuple(dict.fromkeys(OT if t == "ot" else HG for t in theories)))
        if kind == "typology" and not inquiry.theories:
            inquiry = replace(inquiry, theories=(OT if self.theory.ranked else HG,))
        if kind == "identification":
            inquiry = replace(
                inquiry, level=self._identified(block.head, settings["level"].value if "level" in settings else None)
            )
        if kind == "comparison":
            batch = tuple(name for name, course in self.courses.items() if course.learner == "batch")
            models = inquiry.models if "models" in settings else batch
            if (
                len(models) < 2
                or any(name in self.courses and name not in batch for name in models)
                or self.untrained in models
            ):
                raise error(
                    place,
                    "a comparison needs two or more models fitted by `batch`",
                    f"those are {listing(batch) or 'none'}",
                )
            inquiry = replace(inquiry, models=models)
        if "data" in REPORTS[kind] and not (rows or inquiry.data):
            if not (name := only_set(self.data)):
                raise (
                    error(place, "this report has no forms to go on", "indent some, or add a line `data NAME`")
                    if block.complete
                    else GrammarError
                )
            inquiry = replace(inquiry, data=name)
        return inquiry

    def _questions(self, row: Node) -> list[Question]:
        model = self._model(under[0]) if (under := row.first("under")) else None
        return [replace(question, model=model) for question in self.reader.questions(all_written(row), row.place)]

    def _identified(self, head: Node, name: Node | None) -> int:
        """The level on which a listener's answers are counted: by default, the one just above the scale."""
        levels = self.reader.levels if isinstance(self.reader, ChainReader) else ()
        if not levels or not levels[-1].cues:
            raise error(head.place, "identification needs a scale on the lowest level", "declare one with `scale`")
        level = level_named(name, levels, self.source) if name else len(levels) - 2
        if name and level == len(levels) - 1:
            raise error(name.place, "the answers are on a level above the scale")
        return level

    def _claim(self, node: Node, model: str) -> Maps | Often | Loses | HasValue | Dominates:
        if node.kind in ("maps", "worse") and self.source.file_missing:
            raise GrammarError
        if node.kind == "maps":
            mapping = Maps(*self.reader.mapping(written(node[0]), written(node[1]), node.place))
            if share := node.first("NUMBER"):
                share.number("a probability", 0, 1)
            return Often(mapping, Decimal(share.text)) if share else mapping
        if node.kind == "worse":
            return Loses(*(self.reader.query(written(chain), chain.place) for chain in node.children))
        used = {*self.courses[model].constraints} if model in self.courses else {*range(len(self.constraints.criteria))}
        for name in (
            [node[0]] if node.kind == "weighs" else [name for stratum in node.children for name in stratum.children]
        ):
            if name.written != "others" and used.isdisjoint(self.constraints.find(name)):
                raise error(name.place, f"`{model}` does not use `{name.written}`")
        if node.kind == "weighs":
            return HasValue(tuple(n for n in self.constraints.find(node[0]) if n in used), Decimal(node[1].text))
        if not (pairs := tuple(pair for pair in self.constraints.pairs(node) if {*pair} <= used)):
            raise error(node.place, "this ranks nothing", "a stratum is empty")
        return Dominates(pairs)
