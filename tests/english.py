"""Grammars over other people's English data, which lie outside the project."""

import csv
import re

RIVALS = """
train bigram
  model     ngram
  data      onsets
  smoothing add 1
train calculator like bigram
  model positional
train featural like bigram
  model featural
train analogical like bigram
  model neighbourhood
"""


def onset_grammar(shared):
    """The text and the weights of Hayes and Wilson's (2008) grammar, which abbreviates its chart's features."""
    folder = shared / "reference/english-onsets"
    features = (folder / "EnglishFeatures.txt").read_text().splitlines()[0].split()
    full = {"cons": "consonantal", "cont": "continuant"}

    def spelt_out(short):
        return full.get(short[0]) or next(feature for feature in features if feature.startswith(short[0]))

    with (folder / "hayes_wilson_grammar.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    lines = "".join(f"  * {re.sub('[a-z]+', spelt_out, row['constraint'])} weight {row['weight']}\n" for row in rows)
    text = f'segments from "{folder}/EnglishFeatures.txt"\ndata onsets from "{folder}/english_onsets.csv"\n'
    return f"{text}structural\n{lines}", [float(row["weight"]) for row in rows]


def onset_study(shared):
    """That grammar and the rivals against the ratings of Scholes (1966) and of Daland et al. (2011)."""
    folder = shared / "reference/english-onsets"
    reports = f"""
data scholes from "{folder}/scholes.tsv"
  form onset
data daland from "{folder}/daland.tsv"
  form onset
report correlation
  data        scholes
  with        rating
  models      untrained
  temperature 7.4
report correlation
  data   daland
  with   rating
  models untrained, bigram, calculator, featural, analogical
  per    word
"""
    return onset_grammar(shared)[0] + RIVALS + reports


def words(shared):
    """A grammar of 26,552 words. Their chart lacks the diphthongs, which are given their first vowel's features."""
    folder = shared / "reference/english-words"
    chart = (folder / "english_features_hw.csv").read_text().splitlines()
    rows = {line.split("\t")[0]: line.partition("\t")[2] for line in chart[1:]}
    chart += [f"{diphthong}\t{rows[vowel]}" for diphthong, vowel in (("AY", "AA"), ("AW", "AE"), ("OY", "AO"))]
    return f'segments from "chart.tsv"\ndata words from "{folder}/english.csv"\n', "\n".join(chart)
