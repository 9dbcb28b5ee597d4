"""Diagnostics and hovers in the terms of the Language Server Protocol."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from grammarlang.editing.drafts import Draft, Outline
from grammarlang.errors import Diagnostic, Place

SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def span(place: Place, draft: Draft, codec: PositionCodec) -> types.Range:
    """In the units that the editor counts in. A place without columns is its whole line."""
    number = min(place.line, len(draft.lines))
    line = draft.lines[number - 1]
    whole = len(line) - len(line.lstrip()), len(line)
    offsets = (draft.offset(number, place.start), draft.offset(number, place.end)) if place.end else whole
    return types.Range(*(types.Position(number - 1, codec.client_num_units(line[:at])) for at in offsets))


def diagnostics(found: Iterable[Diagnostic], outline: Outline, codec: PositionCodec) -> list[types.Diagnostic]:
    """One that lies in another file is shown where that file is named, with a link to it."""
    told = []
    for own in found:
        place, message, links = own.place, own.cause + (f" ({own.repair})" if own.repair else ""), None
        if place.file != outline.draft.file:
            message, start = f"{Path(place.file).name}{f':{place.line}' * bool(place.line)}: {message}", place.line - 1
            line = types.Range(types.Position(max(start, 0), 0), types.Position(start + 1, 0))
            location = types.Location(Path(place.file).absolute().as_uri(), line)
            links = [types.DiagnosticRelatedInformation(location, own.cause)]
        where = span(outline.home(place), outline.draft, codec)
        told.append(
            types.Diagnostic(where, message, SEVERITIES[own.severity], source="grammarlang", related_information=links)
        )
    return sorted(told, key=lambda own: own.range.start.line)


def verbatim(lines: Sequence[str], formats: Sequence[str]) -> types.MarkupContent:
    """Some editors join the lines of plain text, so it goes in a code block where they take Markdown."""
    text = "\n".join(lines)
    if types.MarkupKind.Markdown not in formats:
        return types.MarkupContent(types.MarkupKind.PlainText, text)
    fence = "`" + max(["``", *re.findall("`+", text)], key=len)
    return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")
