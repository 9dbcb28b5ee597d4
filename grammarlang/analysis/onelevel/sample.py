"""Drawing words from a model."""

import numpy as np

from grammarlang.analysis.onelevel.chains import Chain
from grammarlang.analysis.onelevel.counts import log
from grammarlang.analysis.onelevel.rivals import AnyModel, RivalModel
from grammarlang.analysis.onelevel.scores import score, scores
from grammarlang.compiler.lattices import all_strings
from grammarlang.engine.arrays import Floats, Integers, Words
from grammarlang.errors import error
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import WORD_EDGE, Form
from grammarlang.phonology.reports import Sample
from grammarlang.tables import Table


def sample(report: Sample, model: AnyModel, data: Data | None) -> Table:
    """`data` are the rows to draw among, or else those that the model learned from."""
    random = np.random.default_rng(report.seed)

    def choose(logs: Floats) -> Integers:
        if not np.isfinite(logs).any():
            raise error(report.place, f"`{model.name}` rules out every word that could be drawn")
        return random.choice(len(logs), report.words, p=np.exp(logs - np.logaddexp.reduce(logs)))

    if data and report.among:
        forms = [data.forms[row] for row in choose(-score(model, Words.pack(data.forms))[0])]
    else:
        chain = _chain(model)
        lengths = choose(_lengths(report, model, chain, data)).tolist()
        drawn = {n: iter(chain.draw(n, lengths.count(n), random)) for n in sorted(set(lengths))}
        forms = list[Form](next(drawn[length]) for length in lengths)
    table = scores([model], Data("", forms, [1.0] * len(forms)))
    return Table("sample", {heading: cells for heading, cells in table.columns.items() if heading != "data"})


def _lengths(report: Sample, model: AnyModel, chain: Chain, data: Data | None) -> Floats:
    """How likely each length is, as a log and up to a constant."""
    if pool := range(report.length, report.length + 1) if report.length else model.normalization.lengths:
        log_sums = chain.log_sums(pool[-1])
        log_sums[: pool.start] = -np.inf
        return log_sums
    assert data  # the untrained grammar is given a length
    counts = np.bincount(Words.pack(data.forms).lengths, data.frequencies).astype(np.float64)
    return log(counts * np.isfinite(chain.log_sums(len(counts) - 1)))


def _chain(model: AnyModel) -> Chain:
    if isinstance(model, RivalModel):
        assert model.chain
        return model.chain
    segments = len(model.inventory.segments)
    lattice = all_strings(model.constraints, segments)
    costs = lattice.costs(np.array(model.weights, np.float64))
    return Chain(lattice.targets, costs, lattice.targets[0, WORD_EDGE], segments)
