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

# Keyboard and older spellings, and tie bars above and below, which may be left out.
SPELLINGS = str.maketrans(
    {"g": "ɡ", "'": "ʼ", "’": "ʼ", ":": "ː", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ɚ": "ə˞", "ɝ": "ɜ˞"}
    | dict.fromkeys("\u0361\u035c")
)


def ipa_features(symbol: str) -> dict[str, int] | None:
    row = _table().get(_key(symbol))
    return {name: VALUES[row[short]] for short, name in FEATURES.items()} if row else None


@cache
def _table() -> dict[str, dict[str, str]]:
    rows = csv.DictReader(files("grammarlang.formats").joinpath("panphon.csv").read_text("utf-8").splitlines())
    return {_key(row["ipa"]): row for row in rows}


def _key(symbol: str) -> str:
    return unicodedata.normalize("NFD", symbol).translate(SPELLINGS)
