"""The features of IPA symbols. panphon.csv is the table of PanPhon 0.22.2, under the licence beside it."""

import csv
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from grammarlang.formats.chart import VALUES, Chart

FEATURES = {
    "syl": "syllabic", "son": "sonorant", "cons": "consonantal", "cont": "continuant", "delrel": "delayed_release",
    "lat": "lateral", "nas": "nasal", "strid": "strident", "voi": "voice", "sg": "spread_glottis",
    "cg": "constricted_glottis", "ant": "anterior", "cor": "coronal", "distr": "distributed", "lab": "labial",
    "hi": "high", "lo": "low", "back": "back", "round": "round", "velaric": "velaric", "tense": "tense",
    "long": "long", "hitone": "high_tone", "hireg": "high_register",
}  # fmt: skip
PLACE = ("labial", "coronal", "anterior", "distributed", "high", "low", "back")

# Stray values would keep `change round` from reaching u from ɯ, so the table is evened out: these, no labial
# vowels, and minus for a missing height or release.
CORRECTIONS = {
    "ɯ": {"tense": 1}, "ʌ": {"tense": -1}, "ɜ": {"tense": 1}, "ɐ": {"lo": 1, "back": 1, "tense": -1},
    "ɮ": {"ant": 1}, "ɳ": {"distr": -1}, "ɱ": {"strid": 1}, "ɫ": {"back": 1},
    "ɾ": {"cont": -1}, "ɺ": {"cont": -1}, "h": {"cons": -1}, "ɦ": {"cons": -1},
}  # fmt: skip
CENTRAL = "ɨʉɘɵəɜɞɐa"

# Keyboard and older spellings, and tie bars above and below, which may be left out.
SPELLINGS = str.maketrans(
    {"g": "ɡ", "'": "ʼ", "’": "ʼ", ":": "ː", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ɚ": "ə˞", "ɝ": "ɜ˞"}
    | dict.fromkeys("\u0361\u035c")
)


def ipa_chart(symbols: Iterable[str]) -> Chart:
    """Of the symbols that the table has. Where only that tells two vowels apart, there is a feature `central`."""
    chart = {symbol: values for symbol in symbols if (values := _features(symbol))}
    peripheral = [values for symbol, values in chart.items() if _key(symbol)[0] not in CENTRAL]
    central = [symbol for symbol, values in chart.items() if _key(symbol)[0] in CENTRAL and values in peripheral]
    return {s: values | {"central": 1 if s in central else -1} for s, values in chart.items()} if central else chart


def _features(symbol: str) -> dict[str, int] | None:
    if not (row := _table().get(key := _key(symbol))):
        return None
    values = {name: VALUES[row[short]] for short, name in FEATURES.items()}
    values |= {name: -1 for name in ("delayed_release", "high", "low") if not values[name]}
    if values["syllabic"] > 0 > values["consonantal"]:
        values["labial"] = -1
    for short, value in CORRECTIONS.get(key[0], {}).items():
        if row[short] == _table()[key[0]][short]:  # unless a diacritic has changed it
            values[FEATURES[short]] = value
    return values


@cache
def _table() -> dict[str, dict[str, str]]:
    rows = csv.DictReader(files("grammarlang.formats").joinpath("panphon.csv").read_text("utf-8").splitlines())
    return {_key(row["ipa"]): row for row in rows}


def _key(symbol: str) -> str:
    return unicodedata.normalize("NFD", symbol).translate(SPELLINGS)
