"""The folder that results are written to. A file in it is always whole: the old one, or the new."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from grammarlang.errors import Place, error
from grammarlang.formats.filenames import escaped
from grammarlang.formats.text import shown
from grammarlang.language.printer import SIGNATURE
from grammarlang.render import latex, page
from grammarlang.render.figures import drawings
from grammarlang.render.text import as_stimuli, as_tsv
from grammarlang.tables import Table

PAGE = "report.html"
LONGEST_NAME = 255  # bytes
# People write these kinds of file themselves, so one is replaced only if it starts as ours do.
OURS = {
    ".phon": (SIGNATURE, "a saved model"),
    ".html": (page.SIGNATURE, "a report of grammarlang's"),
    ".tex": (latex.SIGNATURE, "a file of grammarlang's tableaux"),
}


@dataclass(frozen=True)
class Folder:
    path: Path
    inputs: Collection[Path] = ()

    def prepare(self, models: Iterable[str], tables: Iterable[str] = ()) -> None:
        """Refuse now, before any training, what `save` would refuse afterwards."""
        self._check([PAGE, *map(_model_file, models), *(f"{name}.tsv" for name in tables)])

    def save(self, tables: Mapping[str, Table], models: Mapping[str, str]) -> list[str]:
        texts = {f"{name}.tsv": as_tsv(table) for name, table in tables.items() if table}
        texts |= {_model_file(name): text for name, text in models.items()}
        if tables.get("lists"):
            for (data,), rows in tables["lists"].labelled().groups("data").items():
                own = ({heading: cell for heading, cell in row.items() if cell is not None} for row in rows)
                texts[f"lists-{escaped(data)}.csv"] = as_stimuli(Table.of("lists", own))
        sections = page.sections(tables, figures := drawings(tables), page.MOST_ROWS, page.MOST_VIEWS)
        tableaux = [grid for section in sections for grid in section.tableaux]
        texts |= {figure.file: figure.svg for figure in figures}
        texts |= {"tableaux.tex": latex.as_latex(tableaux)} if tableaux else {}
        texts[PAGE] = page.as_html(sections)
        self.write({name: text.encode("utf-8", "replace") for name, text in texts.items()})
        return list(texts)

    def write(self, files: Mapping[str, bytes]) -> None:
        self._check(list(files))
        drafts = {name: self.path / f".grammarlang-{os.getpid()}-{n}.part" for n, name in enumerate(files)}
        try:
            for name, draft in drafts.items():
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                with draft.open("xb") as file:
                    file.write(files[name])
            for name, draft in drafts.items():
                draft.replace(self.path / name)
        except OSError as failure:
            raise error(Place(shown(self.path)), f"the results cannot be written: {failure.strerror}") from None
        finally:
            for draft in drafts.values():
                if os.path.lexists(draft):
                    draft.unlink()

    def _check(self, names: list[str]) -> None:
        place, other = Place(shown(self.path)), "choose another folder"
        try:
            nearest = next(folder for folder in (self.path, *self.path.absolute().parents) if folder.exists())
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                raise error(place, f"`{shown(nearest)}` is not a folder that can be written to", other)
            if len({name.casefold() for name in names}) < len(names):
                raise error(
                    place,
                    "two models' or lists' names differ only in letter case, as files' names cannot",
                    "rename one",
                )
            if long := [name for name in names if len(os.fsencode(Path(name).name)) > LONGEST_NAME]:
                cause = f"the results cannot be written: `{long[0][:40]}…` is too long for a file's name"
                raise error(place, cause, "shorten the name, or sweep fewer settings")
            for inner in {self.path / parent for name in names for parent in Path(name).parents[:-1]}:
                if inner.is_symlink():
                    raise error(place, f"`{shown(inner)}` is a link, which could lead out of the folder", other)
            for target in (self.path / name for name in names if (self.path / name).exists()):
                if any(target.samefile(read) for read in self.inputs if read.exists()):
                    raise error(place, f"`{shown(target)}` would be overwritten, and this run reads it", other)
                if not target.is_file():
                    raise error(place, f"`{shown(target)}` is in the way, and is not a regular file", other)
                signature, what = OURS.get(target.suffix, ("", ""))
                if signature and not target.read_bytes().startswith(signature.encode()):
                    raise error(place, f"`{shown(target)}` would be overwritten, and is not {what}", other)
        except OSError as failure:
            raise error(place, f"the results cannot be written: {failure.strerror}") from None


def _model_file(name: str) -> str:
    return escaped(name) + ".phon"
