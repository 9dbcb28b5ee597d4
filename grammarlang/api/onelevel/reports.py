"""Checking and making the reports of a one-level grammar."""

from collections.abc import Mapping, Sequence

from grammarlang.analysis.onelevel.cooccurrence import class_pairs, cooccurrence, position_pairs
from grammarlang.analysis.onelevel.counts import occurring
from grammarlang.analysis.onelevel.frequencies import frequencies, shapes
from grammarlang.analysis.onelevel.lists import conditions, lists
from grammarlang.analysis.onelevel.metrics import metrics
from grammarlang.analysis.onelevel.ratings import rated_items
from grammarlang.analysis.onelevel.rivals import AnyModel
from grammarlang.errors import Diagnostics, counted, error
from grammarlang.phonology.data import Data
from grammarlang.phonology.grammar import Grammar
from grammarlang.phonology.reports import Cooccurrence, Correlation, Frequencies, Lists, Metrics, Report, Sample, Scores
from grammarlang.tables import Table

MOST_CELLS = 200_000  # of co-occurrence: classes × lengths × pairs of positions


def check_report(report: Report, sets: Mapping[str, Data], diagnostics: Diagnostics) -> None:
    if isinstance(report, Sample):
        return
    data = sets[report.data]
    for column in getattr(report, "by", ()):
        with diagnostics.recover():
            data.heading(column)
    match report:
        case Cooccurrence() | Frequencies():
            lengths = {matrix.shape[1] for matrix, _ in occurring(data)}
            for length in sorted(set(report.lengths) - lengths):
                diagnostics.warn(report.place, f"`{data.name}` has no word of {counted(length, 'segment')}")
            if isinstance(report, Cooccurrence):
                cells = len(class_pairs(report)) * sum(len(position_pairs(report, length)) for length in lengths)
                if cells > MOST_CELLS:
                    cause = f"this would make {cells:,} cells, and a report may have {MOST_CELLS:,}"
                    raise error(report.place, cause, "choose some `lengths` or `positions`")
                if not cells:
                    diagnostics.warn(report.place, f"no word of `{data.name}` has two positions to count")
        case Lists():
            conditions(report, data)
        case Correlation():
            if not len(rated_items(report, data)[0].rows):
                diagnostics.warn(report.rating.place, f"no row of `{data.name}` has a rating")


def make_report(report: Report, models: Sequence[AnyModel], grammar: Grammar, sets: Mapping[str, Data]) -> list[Table]:
    """`models` are those of the report that were asked for."""
    inventory = grammar.inventory
    match report:
        case Cooccurrence():
            return [cooccurrence(report, sets[report.data], len(inventory.segments))]
        case Frequencies():
            return [table(report, sets[report.data], inventory) for table in (shapes, frequencies)]
        case Metrics():
            return [metrics(sets[report.data], sets[report.lexicon], inventory)]
        case Lists():
            return [lists(report, sets[report.data], inventory)]
        case Scores() if models:
            from grammarlang.analysis.onelevel.scores import means, scores

            table = scores(models, data := sets[report.data])
            return [table, means(table, data, report.by)] if report.by else [table]
        case Correlation() if models or report.metrics:
            from grammarlang.analysis.onelevel.correlation import correlation

            number = [other for other in grammar.reports if isinstance(other, Correlation)].index(report) + 1
            return correlation(report, number, models, sets, inventory)
        case Sample():
            from grammarlang.analysis.onelevel.sample import sample

            trainings = {**grammar.trainings, **{name: rival.training for name, rival in grammar.rivals.items()}}
            sources = {name: sets[training.data] for name, training in trainings.items()}
            return [sample(report, m, sets[report.among] if report.among else sources.get(m.name)) for m in models]
    return []
