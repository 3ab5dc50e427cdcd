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
NO_ARTICLE, ON = "bare", "na"  # For German, and for the Russian and Czech places that take на or na.
_LABELS = {
    **{label: label for label in (*CASES, *GENDERS, NO_ARTICLE, ON, *SIDES)},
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
_LABEL = rf"(?:{'|'.join(sorted(_LABELS, key=len, reverse=True))})\.?"
_SOME_LABELS = rf"(?i:{_LABEL}(?:[, ] *{_LABEL})*)"
_LABELS_BEFORE = re.compile(rf"(?<![^\s;|,/])({_SOME_LABELS}) *[=:]")
_LABELS_AFTER = re.compile(rf"([^;|,()]+)\(({_SOME_LABELS})\)")
_ONLY_LABELS = re.compile(_SOME_LABELS)
_ADJECTIVE_ENDING = re.compile("e[nrs]? ")


class Form(NamedTuple):
    text: str
    labels: tuple[str, ...] = ()


def read_forms(cell: str, source: str, target: str) -> list[Form]:
    """Commas and slashes part forms too, unless the name itself has one."""
    marks = ";|\n" + "".join(mark for mark in ",/" if mark not in source + target)
    cell = _LABELS_AFTER.sub(r"\2=\1", cell)
    # By turns: what stands before some labels, and those labels.
    pieces, forms = _LABELS_BEFORE.split(cell), []
    for labels, texts in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        for text in map(plain, re.split(f"[{marks}]", texts)):
            if "=" in text and "=" not in source + target:
                raise EntaugError(
                    f"{text.partition('=')[0].strip()} is no label of a form. Use "
                    f"{', '.join((*CASES, *GENDERS, NO_ARTICLE, ON, *SIDES))}, as in gen,dat=Prahy."
                )
            if not labels and _ONLY_LABELS.fullmatch(text):
                forms.append(Form("", _labels(text)))  # They are about the name itself.
            elif any(map(str.isalnum, text)):
                forms.append(Form(text, _labels(labels)))
            labels = ""
    return forms


def _labels(words: str) -> tuple[str, ...]:
    return tuple(_LABELS[word] for word in re.findall("[a-z]+", words.lower()))


def check_forms(cell: str, source: str, target: str) -> None:
    """A name that was corrected must not keep the old one's forms."""
    names = [plain(name).lower().replace("ё", "е") for name in (source, target)]
    for text, labels in read_forms(cell, source, target):
        form = text.lower().replace("ё", "е")
        fits = (_is_a_form(form, name, NOM in labels) for name in names)
        if text and not set(labels).isdisjoint((*CASES, *GENDERS)) and not any(fits):
            raise EntaugError(
                f"{text} is no form of {source} or {target}. If you changed the name, empty its forms. "
                "Give a form alone, with no preposition."
            )


def _is_a_form(form: str, name: str, is_nominative: bool) -> bool:
    """Word by word. A German nominative may differ in an adjective's ending: das Weiße Haus."""
    if is_nominative:
        return _ADJECTIVE_ENDING.sub(" ", form) == _ADJECTIVE_ENDING.sub(" ", name)
    words = form.split(), name.split()
    return len(words[0]) == len(words[1]) and all(
        own[0] == base[0] and ratio(own[: len(base)], base) >= 50 for own, base in zip(*words, strict=True)
    )


def forms_by_side(cell: str, source: str, target: str, tie: int) -> tuple[list[Form], list[Form]]:
    """A form belongs to the name that it resembles. `tie` is the side for one that resembles both alike."""
    sides: tuple[list[Form], list[Form]] = [], []
    for form in read_forms(cell, source, target) if cell else ():
        named = [at for at, side in enumerate(SIDES) if side in form.labels]
        lead = ratio(form.text, target) - ratio(form.text, source)
        side = named[0] if named else int(lead > 0) if lead else tie
        sides[side].append(form._replace(text=form.text or (source, target)[side]))
    return sides


def forms_cell(sides: Iterable[Iterable[Form]], source: str, target: str, tie: int) -> str:
    """A form that would be read as the other side's gets its side as a label."""
    parts = []
    for at, forms in enumerate(sides):
        for text, labels in forms:
            if read_forms(text.replace("=", ";"), source, target) != [Form(text)]:
                continue
            labels = tuple(label for label in labels if label not in SIDES)
            if not forms_by_side(text, source, target, tie)[at]:
                labels = (SIDES[at], *labels)
            parts.append(f"{','.join(labels)}={text}" if labels else text)
    return "; ".join(parts)
