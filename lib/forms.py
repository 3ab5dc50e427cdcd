"""The cell in which a dictionary lists an entry's forms: `nom,f=Россия; gen,dat,loc=России; Россиею`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from entaug.lib.errors import EntaugError
from entaug.lib.text.view import plain

CASES = NOM, GEN, DAT, ACC, INS, LOCATIVE = "nom", "gen", "dat", "acc", "ins", "loc"
GENDERS = ("m", "f", "n", "pl")
SIDES = ("source", "target")
_LABELS = {
    **{label: label for label in (*CASES, *GENDERS, *SIDES)},
    **dict(
        zip(
            ("nominative", "genitive", "dative", "accusative", "instrumental", "locative"), CASES, strict=True
        )
    ),
    **dict(zip(("masculine", "feminine", "neuter", "plural"), GENDERS, strict=True)),
    "prep": LOCATIVE,
    "prepositional": LOCATIVE,
    "inst": INS,
    "instr": INS,
    "voc": "voc",
    "vocative": "voc",
}


class Form(NamedTuple):
    text: str
    labels: tuple[str, ...] = ()


def read_forms(cell: str, source: str, target: str) -> list[Form]:
    """Commas part forms too, unless the name itself has one."""
    forms = []
    for part in re.split(r"[;|]", cell):
        words: list[str] = []
        head, sign, rest = part.partition("=")
        if "," not in source + target:
            pieces = part.split(",")
        else:
            pieces = [*head.split(",")[:-1], head.rpartition(",")[2] + sign + rest] if sign else [part]
        for at, piece in enumerate(map(str.strip, pieces)):
            if piece.lower() in _LABELS and any("=" in later for later in pieces[at + 1 :]):
                words.append(piece)
                continue
            if "=" in piece and "=" not in source + target:
                label, _, piece = piece.partition("=")
                words += label.split()
            if text := plain(piece):
                forms.append(Form(text, tuple(map(_label, words))))
            words = []
    return forms


def _label(word: str) -> str:
    if (label := _LABELS.get(word.lower().rstrip("."))) is None:
        raise EntaugError(
            f"{word} is no label of a form. Use {', '.join((*CASES, *GENDERS, *SIDES))}, as in gen,dat=Prahy."
        )
    return label


def forms_by_side(cell: str, source: str, target: str, tie: int) -> tuple[list[Form], list[Form]]:
    """A form belongs to the name that it resembles. `tie` is the side for one that resembles both alike."""
    sides: tuple[list[Form], list[Form]] = [], []
    for form in read_forms(cell, source, target) if cell else ():
        named = [at for at, side in enumerate(SIDES) if side in form.labels]
        lead = ratio(form.text, target) - ratio(form.text, source)
        sides[named[0] if named else int(lead > 0) if lead else tie].append(form)
    return sides


def forms_cell(sides: Iterable[Iterable[Form]], source: str, target: str, tie: int) -> str:
    """A form that would be read as the other side's gets its side as a label."""
    parts = []
    for at, forms in enumerate(sides):
        for text, labels in forms:
            if re.search("[;|=]", text) or ("," in text and "," not in source + target):
                continue
            labels = tuple(label for label in labels if label not in SIDES)
            if not forms_by_side(text, source, target, tie)[at]:
                labels = (SIDES[at], *labels)
            parts.append(f"{','.join(labels)}={text}" if labels else text)
    return "; ".join(parts)
