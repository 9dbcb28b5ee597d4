"""An automaton in Graphviz's DOT language."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from grammarlang.analysis.diagrams import Arrow
from grammarlang.render.text import printable

# From the top down, since only then does Graphviz leave room for the labels of loops.
STYLE = """\
  graph [nodesep=0.4, labelloc=t, fontname="sans-serif"]
  node [shape=circle, fontname="sans-serif"]
  edge [color=gray40, fontname="sans-serif"]"""
VIOLATION = ', color="#c0392b", fontcolor="#c0392b", penwidth=2'


def as_dot(title: Sequence[str], arrows: Sequence[Arrow]) -> str:
    """State 0 starts, and the last one ends."""
    lines = ["digraph {", STYLE, f"  label={_label(title, 100)}", "  0 [style=bold]"]
    lines += [f"  {max(arrow.target for arrow in arrows)} [shape=doublecircle]"]
    for source, target, marks, reads in arrows:
        label = _label([*reads, *["*" * marks] * bool(marks)], 60)
        lines += [f"  {source} -> {target} [label={label}{VIOLATION * bool(marks)}]"]
    return "\n".join([*lines, "}", ""])


def _label(lines: Iterable[str], width: int) -> str:
    parts = (
        part for line in lines for part in wrap(printable(line), width, subsequent_indent="  ", break_on_hyphens=False)
    )
    # Graphviz expands backslashes and HTML's entities, and reads at most 16 kB between two quotes.
    escaped = (part.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for part in parts)
    return '"' + '\\n" + "'.join(escaped) + '"'
