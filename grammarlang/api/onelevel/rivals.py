"""Checking and running the training of the models that rival MaxEnt."""

import math
from dataclasses import replace

from grammarlang.analysis.onelevel.rivals import RivalModel, train_rival, weighted
from grammarlang.api.onelevel.phonotactics import check_training
from grammarlang.api.results import Results
from grammarlang.engine.arrays import Words
from grammarlang.engine.automaton import MOST_ARCS
from grammarlang.errors import error
from grammarlang.language.printer import write_rival
from grammarlang.phonology.classes import natural_classes
from grammarlang.phonology.data import Data
from grammarlang.phonology.inventory import Inventory
from grammarlang.phonology.rivals import Featural, Neighbourhood, Ngram, Rival
from grammarlang.tables import Table, count


def check_rival(rival: Rival, inventory: Inventory, data: Data) -> Rival:
    training = check_training(rival.training, inventory, data)
    design, symbols = rival.design, len(inventory.segments) + 1
    if rival.weighting == "log" and max(data.frequencies) <= 1:
        cause = f"no row of `{data.name}` has a frequency above 1, so every log is 0"
        raise error(training.place, cause, "give the data frequencies, or remove `weighting log`")
    if isinstance(design, Ngram) and symbols**design.order > MOST_ARCS:
        cause = f"{symbols - 1} segments make more than {MOST_ARCS:,} n-grams of order {design.order}"
        raise error(training.place, cause, f"write `order {int(math.log(MOST_ARCS, symbols))}`")
    if isinstance(design, Featural | Neighbourhood):
        natural_classes(inventory, training.place)
    return replace(rival, training=training)


def train(rival: Rival, inventory: Inventory, data: Data, results: Results) -> RivalModel:
    """Gives the model, and adds its row of `fit` to `results`."""
    training, lexicon = rival.training, weighted(data, rival.weighting)
    model, words = train_rival(rival, inventory, lexicon), sum(data.frequencies)
    held_out = _held_out(rival, inventory, data) / words if training.folds else math.nan
    figures = {"log_likelihood": _log_likelihood(model, data) if model.chain else math.nan, "held_out": held_out}
    about = {"model": model.name, "data": data.name, "words": count(words), "constraints": None}
    row = about | {heading: value if math.isfinite(value) else None for heading, value in figures.items()}
    results.parts.append(Table.of("fit", [row]))
    results.saved[model.name] = write_rival(rival, inventory, lexicon)
    if training.folds and not math.isfinite(held_out):
        results.notes.append(f"`{model.name}` has no held-out likelihood: it gives some held-out word probability 0.")
    return model


def _held_out(rival: Rival, inventory: Inventory, data: Data) -> float:
    from grammarlang.learning.phonotactics.trials import split

    training = rival.training
    folds = (split(data, training.folds, training.seed, fold) for fold in range(training.folds))
    return sum(
        _log_likelihood(train_rival(rival, inventory, weighted(seen, rival.weighting)), held) for seen, held in folds
    )


def _log_likelihood(model: RivalModel, data: Data) -> float:
    from grammarlang.analysis.onelevel.scores import score

    logs = score(model, Words.pack(data.forms))[1].tolist()
    return sum(frequency * log for frequency, log in zip(data.frequencies, logs, strict=True) if frequency)
