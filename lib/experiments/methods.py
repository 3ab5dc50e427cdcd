"""How a pair is shown to the model, and its output read back: plainly, or as one of the paper's rivals."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from entaug.lib.experiments.subwords import Subwords

Tokens = list[str]
# No subword looks like this, since none joins a bracket to a letter.
_MARKER = re.compile(r"\[/?[^\W\d_]\S*\]")
_SEPARATOR = "[SEP]"


class Constraint(NamedTuple):
    """A name in a source sentence. Lists of them are in that sentence's order."""

    start: int
    end: int
    translation: str
    tag: str
    target_start: int = 0  # Known in training only.


def distinct(names: Iterable[Constraint]) -> list[Constraint]:
    """In order. Of a name that the source has twice and the target once, only the first."""
    return sorted({name.target_start: name for name in sorted(names, reverse=True)}.values())


class Plain:
    uses_names = False

    def __init__(self, subwords: Subwords) -> None:
        self._subwords = subwords

    def source(self, text: str, names: Sequence[Constraint]) -> Tokens:
        return self._subwords.of_sentence(text)

    def prefix(self, names: Sequence[Constraint]) -> Tokens:
        """What the output is forced to begin with."""
        return []

    def target(self, text: str, names: Sequence[Constraint]) -> Tokens:
        """What follows the prefix."""
        return self._subwords.of_sentence(text)

    def restore(self, output: Tokens, names: Sequence[Constraint]) -> str:
        return self._joined(output, {})

    def _fragments(self, text: str, spans: Sequence[tuple[int, int]]) -> list[Tokens]:
        """What stands before, between and after the spans."""
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        parts = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        parts[-1] = parts[-1].rstrip()
        parts[0] = f" {parts[0].lstrip()}" if parts[0].strip() else ""
        return [self._subwords.of_fragment(part) for part in parts]

    def _source_fragments(self, text: str, names: Sequence[Constraint]) -> list[Tokens]:
        return self._fragments(text, [(name.start, name.end) for name in names])

    def _target_fragments(self, text: str, names: Sequence[Constraint]) -> tuple[list[Tokens], list[int]]:
        """With the names' numbers, in the target's order."""
        order = sorted(range(len(names)), key=lambda at: names[at].target_start)
        spans = [
            (names[at].target_start, names[at].target_start + len(names[at].translation)) for at in order
        ]
        return self._fragments(text, spans), order

    def _joined(self, output: Tokens, meanings: dict[str, str]) -> str:
        """A marker with no meaning is the model's slip, and is dropped."""
        text, pieces = "", list[str]()
        for token in output:
            if _MARKER.fullmatch(token):
                text, pieces = text + self._subwords.text(pieces) + meanings.get(token, ""), []
            else:
                pieces.append(token)
        return " ".join((text + self._subwords.text(pieces)).split())


def _woven(fragments: Sequence[Tokens], between: Iterable[Tokens]) -> Tokens:
    return [token for own, after in zip(fragments, [*between, []], strict=True) for token in own + after]


class Placeholder(Plain):
    """Luong et al. 2015: `[PER0] 访问 [LOC0]` → `[PER0] visits [LOC0]`, and the dictionary fills them in."""

    uses_names = True

    def source(self, text: str, names: Sequence[Constraint]) -> Tokens:
        return _woven(self._source_fragments(text, names), ([marker] for marker in self._markers(names)))

    def target(self, text: str, names: Sequence[Constraint]) -> Tokens:
        (fragments, order), markers = self._target_fragments(text, names), self._markers(names)
        return _woven(fragments, ([markers[at]] for at in order))

    def restore(self, output: Tokens, names: Sequence[Constraint]) -> str:
        return self._joined(
            output, {m: n.translation for m, n in zip(self._markers(names), names, strict=True)}
        )

    @staticmethod
    def _markers(names: Sequence[Constraint]) -> list[str]:
        markers, seen = [], Counter[str]()
        for name in names:
            tag = "".join(filter(str.isalpha, name.tag)) or "TERM"
            markers.append(f"[{tag}{seen[tag]}]")
            seen[tag] += 1
        return markers


class TermMind(Plain):
    """Wang et al. 2021: `[TERM] 布什 [SEP] Bush [/TERM] 访问`, and the model learns to copy."""

    uses_names = True

    def source(self, text: str, names: Sequence[Constraint]) -> Tokens:
        cut = self._subwords
        hints = (
            [
                "[TERM]",
                *cut.of_fragment(text[n.start : n.end]),
                _SEPARATOR,
                *cut.of_sentence(n.translation),
                "[/TERM]",
            ]
            for n in names
        )
        return _woven(self._source_fragments(text, names), hints)


class Template(Plain):
    """Wang et al. 2022: the names, then the order of names and fragments, then the fragments.

    source  [C0] 布什 [SEP] [S0] [C0] [S1] [SEP] [S0] [S1] 访问
    target  [C0] Bush [SEP] [T0] [C0] [T1] [SEP] [T0] [T1] visits
    """

    uses_names = True

    def source(self, text: str, names: Sequence[Constraint]) -> Tokens:
        constraints = self._constraints(text[name.start : name.end] for name in names)
        return constraints + self._body("S", self._source_fragments(text, names), range(len(names)))

    def prefix(self, names: Sequence[Constraint]) -> Tokens:
        return self._constraints(name.translation for name in names)

    def target(self, text: str, names: Sequence[Constraint]) -> Tokens:
        return self._body("T", *self._target_fragments(text, names))

    def restore(self, output: Tokens, names: Sequence[Constraint]) -> str:
        meanings = {f"[C{at}]": name.translation for at, name in enumerate(names)}
        if _SEPARATOR not in output:
            return self._joined(output, meanings)
        end = output.index(_SEPARATOR)
        fragments: dict[str, Tokens] = {}
        fragment = fragments.setdefault("[T0]", [])
        for token in output[end + 1 :]:
            if _MARKER.fullmatch(token):
                fragment = fragments.setdefault(token, [])
            else:
                fragment.append(token)
        ordered = [token for marker in output[:end] for token in fragments.pop(marker, [marker])]
        return self._joined(ordered + [token for rest in fragments.values() for token in rest], meanings)

    def _constraints(self, names: Iterable[str]) -> Tokens:
        listed = ([f"[C{at}]", *self._subwords.of_sentence(name)] for at, name in enumerate(names))
        return [*(token for own in listed for token in own), _SEPARATOR]

    @staticmethod
    def _body(letter: str, fragments: list[Tokens], order: Iterable[int]) -> Tokens:
        markers = [[f"[{letter}{at}]"] for at in range(len(fragments))]
        template = _woven(markers, ([f"[C{at}]"] for at in order))
        return [*template, _SEPARATOR, *_woven([[], *fragments], markers)]


METHODS: dict[str, type[Plain]] = {
    "plain": Plain,
    "placeholder": Placeholder,
    "termmind": TermMind,
    "template": Template,
}
