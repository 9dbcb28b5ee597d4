"""The features of IPA symbols. panphon.csv is the table of PanPhon 0.22.2, under the licence beside it."""

import csv
import unicodedata
from functools import cache
from importlib.resources import files

from grammarlang.formats.chart import VALUES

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
CORRECTIONS = [("ɯ", "tense", 1), ("ʌ", "tense", -1), ("ɮ", "ant", 1), ("ɳ", "distr", -1)]

# Keyboard and older spellings, and tie bars above and below, which may be left out.
SPELLINGS = str.maketrans(
    {"g": "ɡ", "'": "ʼ", "’": "ʼ", ":": "ː", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ɚ": "ə˞", "ɝ": "ɜ˞"}
    | dict.fromkeys("\u0361\u035c")
)


def ipa_features(symbol: str) -> dict[str, int] | None:
    if not (row := _table().get(key := _key(symbol))):
        return None
    values = {name: VALUES[row[short]] for short, name in FEATURES.items()}
    values |= {name: -1 for name in ("delayed_release", "high", "low") if not values[name]}
    if values["syllabic"] > 0 > values["consonantal"]:
        values["labial"] = -1
    for letter, short, value in CORRECTIONS:
        if key[0] == letter and row[short] == _table()[letter][short]:  # unless a diacritic has changed it
            values[FEATURES[short]] = value
    return values


@cache
def _table() -> dict[str, dict[str, str]]:
    rows = csv.DictReader(files("grammarlang.formats").joinpath("panphon.csv").read_text("utf-8").splitlines())
    return {_key(row["ipa"]): row for row in rows}


def _key(symbol: str) -> str:
    return unicodedata.normalize("NFD", symbol).translate(SPELLINGS)
