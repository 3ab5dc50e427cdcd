"""Where a pronoun stays as it is, however well another would suit its chain."""

import re
from collections.abc import Mapping
from functools import cache

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import SUBJECTS, THIRD_PERSON
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.edits import Translations
from entaug.lib.coref.repair.slots import PronounSlot

_SPLIT_CONTRACTION = re.compile(r"&apos;|\s['’]t\b")  # Moses's `doesn &apos;t`, which the parser cannot read.


class Cautions:
    def __init__(self, found: Mapping[Mention, Translations]) -> None:
        self._speakers = cache(_quoted_speakers)
        self._is_singular = cache(lambda entity: _is_singular_in_english(entity, found))

    def spares(self, slot: PronounSlot, entity: Referent, reading: str) -> bool:
        sentence = slot.sentence
        # English says `they` of a firm, and of the anyone for whom Spanish has the masculine: `cada alumno`.
        is_they_right = reading == "it" or (reading == "he" and not entity.is_named)
        return (
            slot.mention in self._speakers(entity)
            or (slot.old == "they" and is_they_right)
            or (slot.old == "it" and reading == "they" and self._is_singular(entity))
            or (slot.changes_number(reading) and slot.case == "subject" and _hides_agreement(sentence))
            or (bool(slot.old) and _is_deliberate(sentence, slot.at))
            or _repeats_subject(sentence, slot.at, reading)
        )


def _is_deliberate(sentence: Parse, at: int) -> bool:
    """`his or her` and `he/she`, or a capital within the sentence: `"His Last Summer"`, `in His love`."""
    word, before, after = sentence[at], sentence.words[:at], sentence.words[at + 1 :]
    for link, other in (pair for pair in (after[:2], before[::-1][:2]) if len(pair) == 2):
        if link.lower in ("or", "/") and other.lower in THIRD_PERSON:
            return True
    if not word.text.istitle() or not any(one.text.isalpha() for one in before):
        return False
    return before[-1].text.isalpha() or any(one.text.istitle() for one in after[:1])


def _repeats_subject(sentence: Parse, at: int, reading: str) -> bool:
    """The object of `she thanked him` is not the subject, who would be `herself`."""
    word = sentence[at]
    subjects = sentence.child_words(word.head, *SUBJECTS)
    is_object = word.dep in ("dobj", "dative") and word.lower in ("him", "her", "it", "them")
    return is_object and reading in subjects & {"he", "she"}


def _hides_agreement(sentence: Parse) -> bool:
    return bool(_SPLIT_CONTRACTION.search(sentence.text))


def _quoted_speakers(entity: Referent) -> set[Mention]:
    """The mentions that would make `"Trabajaba mucho", dijo` a remark about the speaker, who would say `I`."""
    speaks = {
        m.sentence: m.place
        for m in entity.mentions
        if m.role == "subject" and not m.traits & {"quoted", "reported"}
    }
    return {m for m in entity.mentions if "quoted" in m.traits and m.place < speaks.get(m.sentence, m.place)}


def _is_singular_in_english(entity: Referent, found: Mapping[Mention, Translations]) -> bool:
    """`Las noticias` is `the news`, and so `it`."""
    nouns = [
        found[m][0] for m in entity.mentions if m.kind == "noun" and "group" not in m.traits and found.get(m)
    ]
    return {sentence[slot.at].tag for sentence, slot in filter(None, nouns)} == {"NN"}
