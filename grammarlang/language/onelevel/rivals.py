"""The settings of the models that rival MaxEnt."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from grammarlang.errors import GrammarError, error
from grammarlang.language.onelevel import phonotactics
from grammarlang.language.scope import Scope
from grammarlang.language.settings import Settings, choice, known
from grammarlang.language.source import Source
from grammarlang.language.syntax import Node
from grammarlang.language.terms import segment_set
from grammarlang.language.training import Declared, refuse_idle_overrides
from grammarlang.phonology.inventory import having
from grammarlang.phonology.phonotactics import Training
from grammarlang.phonology.rivals import Design, Featural, Neighbourhood, Ngram, OnsetRime, Positional, Rival

SHARED = ("data", "normalize", "folds", "seed")  # these mean what they do for MaxEnt
KEYS = {
    "maxent": phonotactics.KEYS,
    "ngram": (*SHARED, "weighting", "order", "smoothing"),
    "featural": (*SHARED, "weighting"),
    "positional": ("data", "weighting", "order"),
    "onset-rime": ("data", "weighting", "vowels", "stressed"),
    "neighbourhood": ("data", "weighting", "indel", "sensitivity"),
}
HIGHEST_ORDER = 20


def sort_by_kind(declared: Sequence[Declared], source: Source) -> list[tuple[str, Declared]]:
    """Each training's kind of model, and its settings without those that `like` or `--set` meant for other kinds."""
    keys, trainings = {key for own in KEYS.values() for key in own}, []
    for training in declared:
        with source.diagnostics.recover():
            line = training.settings.get("model")
            kind = choice(line.value, "a kind of model", KEYS) if line else "maxent"
            written = set() if line and line.place.file == "--set" else training.own
            foreign = keys - {*KEYS[kind], *written} | {"model"}
            settings = {key: line for key, line in training.settings.items() if key not in foreign}
            trainings.append((kind, replace(training, settings=settings)))
    used = {line.place for _, training in trainings for line in training.settings.values()}
    used |= {training.settings["model"].place for training in declared if "model" in training.settings}
    refuse_idle_overrides(declared, used, "model", source.diagnostics)
    return trainings


def rival_training(kind: str, declared: Declared, base: Training, scope: Scope, data: Collection[str]) -> Rival:
    settings = known(declared.settings, KEYS[kind], f"`model {kind}`", scope.source)
    shared = replace(declared, settings={key: line for key, line in settings.items() if key in SHARED})
    training = phonotactics.maxent_training(shared, replace(base, constraints=()), scope, data)
    rival = Rival(training, _design(kind, settings, declared, scope))
    if line := settings.get("weighting"):
        rival = replace(rival, weighting=choice(line.value, "a way to weight rows", ["raw", "log", "types"]))
    if len(settings) < len(declared.settings):
        raise GrammarError
    return rival


def _design(kind: str, settings: Settings, declared: Declared, scope: Scope) -> Design:
    def order(default: int, highest: int) -> int:
        return settings["order"].value.whole("the order", 1, highest) if "order" in settings else default

    def number(key: str, default: float, most: float) -> float:
        return settings[key].value.number(f"`{key}`", 0, most) if key in settings else default

    match kind:
        case "ngram":
            return Ngram(order(Ngram.order, HIGHEST_ORDER), _added(settings.get("smoothing")))
        case "positional":
            return Positional(order(Positional.order, 2))
        case "neighbourhood":
            return Neighbourhood(
                number("indel", Neighbourhood.indel, 10), number("sensitivity", Neighbourhood.sensitivity, 20)
            )
        case "onset-rime":
            return _onset_rime(settings, declared, scope)
    return Featural()


def _added(line: Node | None) -> float | None:
    if line is None:
        return None
    if choice(line[0], "a way to smooth", ["interpolated", "add", "none"]) != "add":
        return 0.0 if line.value.text == "none" else None
    if len(line.children) != 2:
        raise error(line.place, "`add` takes the number to add to each count", "write, for example, `smoothing add 1`")
    return line[1].number("what is added", 0)


def _onset_rime(settings: Settings, declared: Declared, scope: Scope) -> OnsetRime:
    sets = {key: segment_set(settings[key].value, scope).symbols for key in ("vowels", "stressed") if key in settings}
    if "vowels" not in sets:
        if "syllabic" not in scope.features:
            cause = f"`{declared.name}` must know the vowels, and there is no feature `syllabic`"
            raise error(declared.place, cause, "add a line like `vowels {a i u}`")
        sets["vowels"] = having(scope.features["syllabic"], 1)
    return OnsetRime(**sets)
