"""The tables of Colavin (2013), and the same cells of a run of amharic-study.phon."""

from statistics import correlation

CLASSES = ["Labial", "Dorsal", "CoronalStop", "CoronalFricative", "CoronalSonorant"]
COMMON = [f"[Common +{series}]" for series in ("lab", "dor", "stop", "fric", "son")]
POSITIONS = {3: ["1-2", "2-3", "1-3"], 4: ["1-2", "3-4", "2-3", "1-3", "2-4", "1-4"]}

# Each table's length of root, kind of pair, and O/E by class and positions.
TABLES = {
    "3.13": (3, "different", "0.15 0.18 0.5 | 0.14 0 0 | 0.2 0.5 0.56 | 0 0.04 0.18 | 0.8 0.2 0.6"),
    "3.14": (3, "identical", "0.08 2.92 0 | 0.92 3.38 0.12 | 0.87 3.47 0.38 | 0.66 4.76 0.06 | 0.06 1.66 0"),
    "3.15": (3, "all", "0.18 0.7 0.4 | 0.3 0.9 0.01 | 0.4 1.07 0.57 | 0.2 1.6 0.19 | 0.9 0.78 0.5"),
    "3.16": (
        4,
        "different",
        "0.09 0.04 0 0.35 0 0.8 | 0 0 0 0 0 0 | 0 0 0.24 0.16 0.6 0.4 | 0 0 0 0.1 0 0.16"
        " | 0.24 0.03 0.27 2.3 0.98 0.13",
    ),
    "3.17": (
        4,
        "identical",
        "0 4.38 0.05 7.28 8.51 0.18 | 0 4.38 0 5.09 20.93 0.11 | 0 5.81 0.16 8.29 13.54 0 | 0 10.2 0 11.46 23.35 0"
        " | 0 6.71 0.1 14.51 1.35 0",
    ),
    "3.18": (
        4,
        "all",
        "0.04 0.9 0.02 1.6 1.7 0.45 | 0 1 0 1.13 4.4 0.01 | 0.04 1.02 0.24 1.41 2.9 0.26 | 0 1.7 0.08 2.61 4.4 0.06"
        " | 0.17 1.29 0.23 4 1.17 0.35",
    ),
}
# These look like slipped decimal points.
SUSPECT = {("3.13", "CoronalSonorant", "1-2"), ("3.13", "CoronalStop", "2-3"), ("3.15", "CoronalSonorant", "1-2")}
FRICATIVES = {
    "f … z": (0, 0.46, 0.76),
    "f … s": (0.78, 0.45, 1.2),
    "z … f": (1.64, 1.5, 1.51),
    "s … f": (0.53, 0.34, 1.46),
}
# Table 6.1: OES of the word, and of each location.
OES = {
    "sʼ": (0.15, 0.2, 0.14, 0.11),
    "dʒ": (0.17, 0.22, 0.23, 0.04),
    "w": (0.94, 1.4, 1.3, 0.01),
    "t": (1.16, 0.74, 0.88, 1.8),
    "r": (2.27, 0.7, 2.69, 3.4),
}


def agreement(number, cooccurrence, without=()):
    """Pearson's r between one of her tables and ours. For identical pairs hers are means over common segments."""
    length, pairs, text = TABLES[number]
    classes, heading = (COMMON, "mean") if pairs == "identical" else (CLASSES, "ratio")
    ours = {
        (r["class"], r["positions"]): r[heading] for r in cooccurrence if (r["length"], r["pairs"]) == (length, pairs)
    }
    cells = [
        (float(hers), ours[name, positions])
        for name, row in zip(classes, text.split("|"), strict=True)
        for positions, hers in zip(POSITIONS[length], row.split(), strict=True)
        if (number, name, positions) not in without
    ]
    return correlation(*zip(*cells, strict=True))
