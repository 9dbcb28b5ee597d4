"""The constraints of a grammar with several levels: where each one applies, and what it bans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from grammarlang.errors import Place, error
from grammarlang.formats.forms import Unreadable
from grammarlang.language import terms
from grammarlang.language.multilevel import scales
from grammarlang.language.multilevel.levels import ChainReader, level_named, link_named
from grammarlang.language.parser import parse
from grammarlang.language.rows import Written
from grammarlang.language.scope import Scope
from grammarlang.language.syntax import Node
from grammarlang.language.templates import Instance, expand_blocks
from grammarlang.phonology.levels import plain
from grammarlang.phonology.links import AnyDifference, Body, Correspondence, Criterion, FormPair, FormSet, Gen, Typed
from grammarlang.phonology.patterns import Pattern, Slot
from grammarlang.phonology.spelling import QUOTES

Found = tuple[str, Body, int]  # its text, what it bans, and its level


class Criteria:
    def __init__(self, reader: ChainReader, gens: Sequence[Gen]) -> None:
        self.reader, self.levels, self.gens, self.source = reader, reader.levels, gens, reader.source
        names = [level.name for level in self.levels]
        strings = [n for n, level in enumerate(self.levels) if level.strings and n] or [len(names) - 1]
        # Without the usual names: the lowest level of strings, unless that is an auditory one under two others.
        lowest = (
            strings[-2]
            if len(strings) > 1 and strings[-1] == len(names) - 1 and self.levels[strings[-2] - 1].strings
            else strings[-1]
        )
        surface = names.index("surface") if "surface" in names else lowest
        self.homes = {"structural": surface, "lexical": 0, "faithfulness": max(surface - 1, 0), "cue": len(names) - 2}
        if "auditory" in names[1:]:
            self.homes["cue"] = names.index("auditory") - 1

    def declare(self, scope: Scope) -> tuple[Criterion, ...]:
        values = {cue.name: [cue.text(n) for n in range(cue.steps)] for level in self.levels for cue in level.cues}
        values |= {level.name: values[level.cues[0].name] for level in self.levels if len(level.cues) == 1}
        return expand_blocks(replace(scope, scales=values), self._make)

    def _make(self, instance: Instance) -> Iterator[Criterion]:
        plasticity = node[0].number("a plasticity", 0) if (node := instance.setting("plasticity")) else 1.0
        weight, prior, kind = instance.weight, instance.prior, self._within(instance)
        for text, body, level in self._bodies(instance):
            several = instance.body.kind == "each_pair" and instance.label[-1:] not in ("", ".")
            name = f"{instance.label}({text[2:]})" if several else instance.name(text + f" in {kind}" * bool(kind))
            faithful = instance.block == "faithfulness" or (
                instance.block == "structural" and not isinstance(body, Pattern | Typed)
            )
            yield Criterion(name, body, level, instance.place, weight, plasticity, prior, kind, faithful)

    def _within(self, instance: Instance) -> str | None:
        if "within" not in instance.settings:
            return None
        node, scope = instance.settings["within"]
        name, kinds = scope.follow(node[0]), {morpheme.kind for gen in self.gens for morpheme in gen.morphemes}
        if name.text not in kinds:
            raise self.source.unknown(
                replace(node[0], text=name.text), "a kind of morpheme in the lexicon", sorted(kinds)
            )
        if instance.body.kind not in ("ban", "correspondence"):
            raise error(node.place, "only a pattern or a correspondence can be kept to some morphemes")
        return name.text

    def _bodies(self, instance: Instance) -> Iterator[Found]:
        body, scope = instance.body, instance.scope
        if forms := self._forms(instance):
            yield self._form_pair(instance, forms)
            return
        if body.kind == "ban":
            yield self._ban(instance)
            return
        link = self._link(instance)
        gen, (upper, lower) = self.gens[link], self.levels[link : link + 2]
        if body.kind in ("correspondence", "any_difference") and not gen.copies:
            raise error(instance.place, f"this compares two strings, which `{upper.name}` and `{lower.name}` are not")
        match body.kind:
            case "listed":
                if not instance.label:
                    raise error(body.place, "a listed constraint needs a label", "write `Contiguity: listed`")
                yield "", Typed(), link
            case "any_difference":
                yield "any difference", AnyDifference(), link
            case "correspondence":
                yield *self._correspondence(body, scope, link), link
            case "each_pair":
                pairs = [*gen.pairs, *((above, row.form) for above, rows in gen.candidates.items() for row in rows)]
                pairs += [((morpheme.meaning,), form) for morpheme in gen.morphemes for form in morpheme.forms]
                if gen.edits or not pairs:
                    repair = "it needs `pairs of`, `any pair`, `candidates` or a lexicon there, and no edits"
                    raise error(body.place, f"`{upper.name}` and `{lower.name}` have no list of pairs", repair)
                for above, below in dict.fromkeys(pairs):
                    if above and (below or gen.morphemes):
                        yield (
                            f"* {upper.spell(above)} {lower.spell(below)}",
                            FormPair(FormSet(above), FormSet(below)),
                            link,
                        )

    def _forms(self, instance: Instance) -> Sequence[Node]:
        """Of a constraint on a pair of forms. In square brackets or braces, they are parsed as a pattern's terms."""
        body = instance.body
        if body.kind == "form_pair":
            return body.children
        if body.kind != "ban" or instance.block == "structural" or instance.setting("on"):
            return ()
        ends = [(term.written[0], term.written[-1]) for term in body[0].children]
        paired = ends in [[upper.brackets, lower.brackets] for upper, lower in pairwise(self.levels)]
        return [replace(term, text=term.written[1:-1]) for term in body[0].children] if paired else ()

    def _link(self, instance: Instance) -> int:
        if (on := instance.setting("on")) and len(on.children) == 2:
            return link_named(on[0], on[1], self.levels, self.source)
        if on and on[0].text not in self.reader.columns:
            raise error(on.place, "only a pattern on one level can be kept to a tier", "narrow its terms instead")
        if on or (instance.block == "structural" and instance.body.kind != "listed"):
            repair = "move it under `faithfulness`, `lexical` or `cue`, or add `on UPPER -> LOWER`"
            raise error(instance.place, "this constraint is about two levels, and stands on one", repair)
        return self.homes["faithfulness" if instance.block == "structural" else instance.block]

    def _ban(self, instance: Instance) -> Found:
        pattern, level, where = terms.pattern(instance.body[0], instance.scope), self.homes["structural"], ""
        on = instance.setting("on")
        if (len(on.children) > 1) if on else instance.block != "structural":
            repair = "move it under `structural`, or add `on LEVEL`"
            raise error(instance.place, "this constraint is about one level, and stands between two", repair)
        if on and on[0].text in self.reader.columns:
            level, where = level_named(on[0], self.levels, self.source), f" on {on[0].text}"
        elif on:
            pattern = replace(pattern, tier=terms.tier(on[0], instance.settings["on"][1]))
        if not self.levels[level].strings:
            raise error(instance.place, f"a pattern needs strings, which `{self.levels[level].name}` does not hold")
        return f"* {pattern}{where}", pattern, level

    def _correspondence(self, node: Node, scope: Scope, link: int) -> tuple[str, Correspondence]:
        def slot(child: Node) -> Slot | None:
            found = None if child.kind == "nothing" else terms.term(child, scope)
            if found is not None and not (isinstance(found, Slot) and found.symbols <= scope.everything):
                raise error(
                    child.place, "each term beside `->` is one segment, or `∅`", "put the rest in a context: `/ _ #`"
                )
            return found

        upper, lower = ([slot(child) for child in side.children] for side in node.all("side_of"))
        text = "* " + " -> ".join(" ".join(term.text if term else "∅" for term in side) for side in (upper, lower))
        upper, lower = (
            side * len(other) if side == [None] else side for side, other in ((upper, lower), (lower, upper))
        )
        merger = (len(upper), len(lower)) == (2, 1) and all((*upper, *lower))
        if not merger and (len(upper) != len(lower) or (None, None) in zip(upper, lower, strict=True)):
            raise error(
                node.place, "the sides of `->` do not pair off", "mark a segment without a correspondent: `C C -> C ∅`"
            )
        body = Correspondence(tuple(upper), tuple(lower), conditions=terms.conditions(node))
        if context := node.first("context"):
            left, right = (terms.sequence(around, scope) for around in context.all("around"))
            level = level_named(context[-1], self.levels, self.source)
            if level not in (link, link + 1):
                raise error(
                    context[-1].place, f"a context is in `{self.levels[link].name}` or `{self.levels[link + 1].name}`"
                )
            body = replace(body, left=left, right=right, in_upper=level == link)
            text += " ".join([" /", *(t.text for t in left), "_", *(t.text for t in right), "in", context[-1].text])
        terms.check_variables(Pattern((*body.left, *filter(None, upper + lower), *body.right), body.conditions), node)
        text += f" where {', '.join(map(str, body.conditions))}" if body.conditions else ""
        above, below = (
            [{b.variable for b in s.bindings if b.variable.isdigit()} if s else set() for s in side]
            for side in (upper, lower)
        )
        if len(above) == 2 and all(above) and above == below[::-1] != below:
            # Crossed indices say which segments correspond, not that they are unchanged.
            free = tuple(
                s and replace(s, bindings=tuple(b for b in s.bindings if not b.variable.isdigit())) for s in lower
            )
            body = replace(body, lower=free, crossed=True)
        return text, body

    def _form_pair(self, instance: Instance, nodes: Sequence[Node]) -> Found:
        forms = [
            Written((node.text,), '""' if node.written[0] in QUOTES else node.written[0] + node.written[-1], node.place)
            for node in nodes
        ]
        home = self._link(instance) if instance.block != "structural" else None
        brackets = ["".join(level.brackets) for level in self.levels]
        links = [n for n in range(len(self.gens)) if brackets[n : n + 2] == [form.brackets for form in forms]]
        if not links:
            self.reader.placing(forms)
            raise error(instance.body.place, "these forms are not on neighbouring levels, from the top down")
        link = home if home in links else links[0]
        (above, upper), (below, lower) = (
            self._form_set(link + n, form, instance.scope) for n, form in enumerate(forms)
        )
        return f"* {above} {below}", FormPair(upper, lower), link

    def _form_set(self, number: int, form: Written, scope: Scope) -> tuple[str, FormSet]:
        level, text = self.levels[number], form.text.strip()
        if text in ("…", "..."):
            return "…".join(level.brackets), FormSet()
        if level.cues and text not in ("∅", "null"):
            cues, text = scales.conditions(level, text, form.place, scope.arguments)
            return text.join(level.brackets), FormSet(cues=cues)
        if level.symbolic and text in scope.arguments:
            form = replace(form, parts=(scope.arguments[text].text,))
        elif level.strings and not self._spells(text, scope):
            line = Place(form.place.file, form.place.line, " " * (form.place.start + 1) + form.text)
            pattern = terms.pattern(parse(line, "pattern"), scope)
            fixed = [
                min(t.symbols) for t in pattern.terms if isinstance(t, Slot) and len(t.symbols) == 1 and not t.bindings
            ]
            if len(plain(tuple(fixed))) < len(pattern.terms):
                return str(pattern).join(level.brackets), FormSet(pattern=pattern)
            return level.spell(tuple(fixed)), FormSet(tuple(fixed))
        found = self.reader.form(number, form)
        return level.spell(found), FormSet(found)

    def _spells(self, text: str, scope: Scope) -> bool:
        """Whether a string in brackets is a plain form, and not a pattern."""
        words = re.findall(r"[^\s.]+", text)
        if any(word in scope.arguments or word in scope.classes for word in words):
            return False
        try:
            self.reader.alphabet.read(text, spaced=" " in text)
        except Unreadable:
            return not re.search(r"[][(){}^…₀-₉]|\.\.\.", text)
        return True
