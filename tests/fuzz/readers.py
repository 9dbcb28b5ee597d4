"""Coverage-guided fuzzing of the readers, with Atheris: python -m tests.fuzz.readers CORPUS -max_total_time=1200

Any outcome but a program or a GrammarError is a finding. The first byte of an input says which reader gets the rest.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["grammarlang.language", "grammarlang.formats", "grammarlang.phonology"]):
    from grammarlang.errors import Diagnostics, GrammarError, Place
    from grammarlang.language.importing import import_files
    from grammarlang.language.multilevel.grammar import read_multilevel
    from grammarlang.language.onelevel.grammar import read_grammar
    from grammarlang.language.source import Source

ROOT = Path(__file__).parents[2]
SOUNDS = "segments p b t a i tʃ\n"
HOSTS = [
    f'{SOUNDS}data d from "input"\n',
    f'{SOUNDS}data d from "input"\n  form root\n  frequency count\n',
    'segments from "input"\n',
    'tableaux t from "input"\n',
    'tableaux t\n  "in" "x" A=1\n  "in" "y"\ndata d from "input"\n',
    f'{SOUNDS}levels /surface/ [auditory]\nscale auditory F1 = 1 to 9 step 1\ndata d from "input"\n',
]
GRAMMAR = len(HOSTS)


def main(corpus):
    cases = [(GRAMMAR, path) for folder in ("tests/bad", "grammars") for path in (ROOT / folder).glob("*.phon")]
    cases += [(host, path) for host in range(GRAMMAR) for path in (ROOT / "tests/bad/with").iterdir()]
    corpus.mkdir(exist_ok=True)
    for host, path in cases:
        text = path.read_bytes().partition(b"%>")[0]
        if b"too-" not in path.name.encode():
            (corpus / f"{host}-{path.name}").write_bytes(bytes([host]) + text)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "with").symlink_to(ROOT / "tests/bad/with")

        def read(data):
            host = min(data[0], GRAMMAR) if data else GRAMMAR
            (folder / "input").write_bytes(data[1:])
            (folder / "host.phon").write_bytes(HOSTS[host].encode() if host < GRAMMAR else data[1:])
            source, place = Source(Diagnostics()), Place("host.phon")
            with suppress(GrammarError):
                source.read(folder / "host.phon", place)
                (read_multilevel if source.multilevel else read_grammar)(source, place, ())
            with suppress(GrammarError):
                if host < GRAMMAR:
                    import_files([folder / "input"], "maxent.ot", folder)

        atheris.Setup(sys.argv, read)
        atheris.Fuzz()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
