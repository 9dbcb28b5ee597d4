"""Other people's lexicons as the sounds of a grammar and a list of rows, and the model to beat on them."""

from itertools import product

import numpy as np

from tests import amharic

DIPHTHONGS = {"AY": "AA", "AW": "AA", "OY": "AO"}  # the chart lacks them: each is its first vowel with an offglide


def lexicon(name, shared, folder):
    """The declaration of its sounds, and its rows. May write a chart to the folder."""
    if name == "amharic":
        lines = (amharic.GRAMMAR.with_suffix("") / "roots.tsv").read_text("utf-8").splitlines()[1:]
        sounds = amharic.GRAMMAR.read_text("utf-8").partition("data roots")[0]
        return sounds, [line.partition("\t")[0] for line in lines]
    chart, words = (
        shared / "reference" / path
        for path in {
            "shona": ("shona/Features.txt", "shona/LearningData.txt"),
            "quechua": ("quechua/Features.txt", "quechua/LearningData.txt"),
            "onsets": ("english-onsets/EnglishFeatures.txt", "english-onsets/english_onsets.csv"),
            "english": ("english-words/english_features_hw.csv", "english-words/english.csv"),
            "cmu": ("english-words/ipa_features.csv", "english-words/CMU_dict_IPA.txt"),
        }[name]
    )
    extra = ""
    if name == "english":
        lines = chart.read_text("utf-8").splitlines()
        values = dict(line.split("\t", 1) for line in lines)
        chart = folder / "chart.txt"
        chart.write_text("\n".join([*lines, *(f"{new}\t{values[old]}" for new, old in DIPHTHONGS.items())]), "utf-8")
        extra = "features\n  diphthong + AY AW OY - other [+syllabic]\n  front-glide + AY OY - AW\n"
    rows = [line.strip() for line in words.read_text("utf-8").splitlines() if line.strip()]
    return f'segments from "{chart}"\n{extra}', rows


def split(rows):
    """The rows to train on, and every fifth, from the first."""
    return [row for n, row in enumerate(rows) if n % 5], rows[::5]


def trigram(seen, held):
    """Mean log P(word | its length) under an interpolated trigram model, smoothed as suits the held-out words best."""
    symbols = {s: n for n, s in enumerate(["#", *sorted({s for row in seen + held for s in row.split()})])}

    def count(rows):
        counts = np.zeros((len(symbols),) * 3)
        for row in rows:
            word = [0, 0, *(symbols[s] for s in row.split()), 0]
            np.add.at(counts, (word[:-2], word[1:-1], word[2:]), 1)
        return counts

    counts, tested, lengths = count(seen), count(held), np.bincount([len(row.split()) for row in held])

    def score(strengths):
        p = np.full(len(symbols), 1 / len(symbols))
        for table, strength in zip((counts.sum((0, 1)), counts.sum(0), counts), (1, *strengths), strict=True):
            kinds = strength * np.maximum((table > 0).sum(-1, keepdims=True), 1)  # as by Witten and Bell
            p = (table + kinds * p) / (table.sum(-1, keepdims=True) + kinds)
        prefixes, total = np.zeros(p.shape[:2]), (tested * np.log(p)).sum()
        prefixes[0, 0] = 1
        for words in lengths:
            prefixes = np.einsum("ab,abc->bc", prefixes, p)
            total -= words * np.log(prefixes[:, 0].sum())
            prefixes[:, 0] = 0
        return total / len(held)

    return max(map(score, product((0.25, 0.5, 1, 2, 4, 8, 16, 32), repeat=2)))
