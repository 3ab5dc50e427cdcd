"""What can be told to be wrong with a translation from its source alone. `translate` and `evaluate` both ask here."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from entaug.lib.glossary.lengths import lost_sentences, runs_away, size, worded
from entaug.lib.glossary.numbers import changed_numbers
from entaug.lib.glossary.untranslated import copied, copied_sentences, third_language
from entaug.lib.text.access_keys import without_keys
from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.text.placeholders import blanked, broken
from entaug.lib.text.view import without_escapes

MISSED, PLACEHOLDER, DROPPED, RUNAWAY = "missed name", "broken placeholder", "dropped text", "runaway"
UNTRANSLATED, LANGUAGE, LETTER = "left untranslated", "wrong language", "unknown letter"
NUMBER, FORBIDDEN = "changed number", "forbidden word"
_LONGEST_CRY = 5  # In letters. "Argh!" may stay.

Names = Sequence[Sequence[Any] | None]  # Each starts with its span.


def _rewritten(text: str, names: Iterable[Sequence[Any] | None], change: Callable[[str], str]) -> str:
    characters = list(text)
    for start, end, *_ in filter(None, names):
        if blanked(name := text[start:end]) == name:
            characters[start:end] = change(name)
    return "".join(characters)


def unbroken(text: str, names: Iterable[Sequence[Any] | None]) -> str:
    """With no sentence's end inside a name, as Mamma Mia! Here We Go Again has one."""
    return _rewritten(text, names, lambda name: re.sub("[.!?]", " ", name))


def _prose(text: str, names: Iterable[Sequence[Any] | None]) -> str:
    return _rewritten(text, names, lambda name: " " * len(name))


def faults(
    source: str, output: str, langs: tuple[str, str], uses: Names = (), places: Names = ()
) -> list[tuple[str, str]]:
    """Each with its kind, and the text that it is about.

    `uses` has the glossary's names in the source, and `places` their translations, which are right whatever they hold.
    """
    code = (langs[0] or "und").partition("-")[0]
    rendered = (use for use, place in zip(uses, places, strict=True) if place)
    prose = without_keys(_prose(source, rendered), _prose(output, places), code)
    source, output = without_keys(unbroken(source, uses), unbroken(output, places), code)
    found = [(PLACEHOLDER, one) for one in broken(source, output)]
    if LOST_LETTER not in source:
        found += [(LETTER, word) for word in output.split() if LOST_LETTER in word]
    found += _faults_of_language(*prose, langs)
    found += [(NUMBER, one) for one in changed_numbers(*map(_bare, prose))]
    if lost := lost_sentences(source, output, langs):
        found.append((DROPPED, " ".join(source[start:end] for start, end in lost)))
    if runs_away(source, output):
        found.append((RUNAWAY, ""))
    return list(dict.fromkeys(found))


def _bare(text: str) -> str:
    return without_escapes(blanked(text))


def _faults_of_language(source: str, output: str, langs: tuple[str, str]) -> list[tuple[str, str]]:
    sources, outputs = (
        [text[start:end] for start, end in worded(text, lang)]
        for text, lang in zip((source, output), langs, strict=True)
    )
    bare = list(map(_bare, outputs))
    # Each language cuts sentences in its own way, so the whole line is tried too.
    if copied_sentences([_bare(source)], [_bare(output)], langs):
        return [(UNTRANSLATED, output.strip())]
    same = [outputs[at] for at in copied_sentences(list(map(_bare, sources)), bare, langs)]
    if same := [one for one in same if size(one) > _LONGEST_CRY]:
        return [(UNTRANSLATED, " ".join(same))]
    if span := copied(blanked(source), blanked(output)):
        return [(UNTRANSLATED, output[slice(*span)])]
    return [(LANGUAGE, other)] if (other := third_language(_bare(source), bare, langs[1])) else []
