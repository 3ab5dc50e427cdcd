"""Where a pronoun stays as it is, however well another would suit its chain."""

import re
from collections.abc import Mapping

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.chains.resolver import Link
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import SUBJECTS, THIRD_PERSON
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.edits import Translations

_RIVAL = 0.1  # The chance of another antecedent, from which the system's word is taken for a choice.
_PLAINLY = 0.8
_SPLIT_CONTRACTION = re.compile(r"&apos;|\s['’]t\b")  # Moses's `doesn &apos;t`, which the parser cannot read.


def is_deliberate(sentence: Parse, at: int) -> bool:
    """`his or her` and `he/she`, or a capital within the sentence: `"His Last Summer"`, `in His love`."""
    word, before, after = sentence[at], sentence.words[:at], sentence.words[at + 1 :]
    for link, other in (pair for pair in (after[:2], before[::-1][:2]) if len(pair) == 2):
        if link.lower in ("or", "/") and other.lower in THIRD_PERSON:
            return True
    if not word.text.istitle() or not any(one.text.isalpha() for one in before):
        return False
    return before[-1].text.isalpha() or any(one.text.istitle() for one in after[:1])


def repeats_subject(sentence: Parse, at: int, reading: str) -> bool:
    """The object of `she thanked him` is not the subject, who would be `herself`."""
    word = sentence[at]
    subjects = sentence.child_words(word.head, *SUBJECTS)
    is_object = word.dep in ("dobj", "dative") and word.lower in ("him", "her", "it", "them")
    return is_object and reading in subjects & {"he", "she"}


def hides_agreement(sentence: Parse) -> bool:
    return bool(_SPLIT_CONTRACTION.search(sentence.text))


def may_be_another(mention: Mention, link: Link, word: str) -> bool:
    """After `Teresa conoció a un hombre`, a system's `he` may well mean him."""
    is_open = mention.role == "subject" and abs(mention.female) < 1 and word in ("he", "she")
    return is_open and any(
        rival and rival.is_described and chance >= _RIVAL and rival.readings[word] >= _PLAINLY
        for rival, chance in link.rivals
    )


def quoted_speakers(entity: Referent) -> set[Mention]:
    """The mentions that would make `"Trabajaba mucho", dijo` a remark about the speaker, who would say `I`."""
    speaks = {
        m.sentence: m.place
        for m in entity.mentions
        if m.role == "subject" and not m.traits & {"quoted", "reported"}
    }
    return {m for m in entity.mentions if "quoted" in m.traits and m.place < speaks.get(m.sentence, m.place)}


def is_singular_in_english(entity: Referent, found: Mapping[Mention, Translations]) -> bool:
    """`Las noticias` is `the news`, and so `it`."""
    nouns = [
        found[m][0] for m in entity.mentions if m.kind == "noun" and "group" not in m.traits and found.get(m)
    ]
    return {sentence[slot.at].tag for sentence, slot in filter(None, nouns)} == {"NN"}
