"""Japanese, raw or already cut into words. Sudachi finds the words, and a swap leaves the particles."""

import re
from functools import cache
from typing import Any

from entaug.lib.entries import LOC, PER
from entaug.lib.languages.slots import Edit, Name, Pass, Slot
from entaug.lib.languages.tokenizing import EDGE_REACH
from entaug.lib.languages.unspaced import LATIN, Unspaced, is_segmented, joined
from entaug.lib.memory import remembered
from entaug.lib.text.marks import NAME_DOTS
from entaug.lib.text.view import Span
from entaug.lib.text.words import word_set

_KATAKANA = "ァ-ヺーｦ-ﾟ"
_KANJI = "々〆\u3400-\u9fff\uf900-\ufaff"
_IN_A_LOAN = "ァ-ヴヷ-ヺーｦ-ﾟ"  # Not ヵ and ヶ, which stand between kanji.
_KATAKANA_PAIR = re.compile(f"[{_IN_A_LOAN}]{{2}}|[{LATIN}]{{2}}")
_HIRAGANA = re.compile("[ぁ-ゖ]+")
_RUN = re.compile(f"[{_KANJI}]+(?=([ぁ-ゖ]?))|[ぁ-ゖ]+")  # Kanji, with what may be a word's ending: 髪飾り.
_IN_COMPOUND = re.compile(f"[{_KATAKANA}{_KANJI}{LATIN}０-９{NAME_DOTS}=＝－-]")
_HONORIFIC = re.compile(f"(?:氏|さん|様|大統領|首相|選手|監督|教授|議員|容疑者)(?![{_KANJI}])")
_MAX_CHARACTERS = 10_000  # Sudachi refuses much longer texts.


@cache
def _sudachi(mode: str = "A") -> Any:
    """Mode A gives the shortest words, and C the longest that the dictionary has."""
    import sudachipy  # Loads its dictionary, which other languages need not wait for.

    dictionary = sudachipy.Dictionary()
    # The method was renamed after 0.6.
    return (getattr(dictionary, "tokenizer", None) or dictionary.create)(getattr(sudachipy.SplitMode, mode))


def _cut(text: str) -> list[Span]:
    """A run of katakana is one word, since Sudachi cuts the foreign names that it lacks at random."""
    spans: list[Span] = []
    for offset in range(0, len(text), _MAX_CHARACTERS):
        for word in _sudachi().tokenize(text[offset : offset + _MAX_CHARACTERS]):
            start, end = offset + word.begin(), offset + word.end()
            if spans and start < end and _KATAKANA_PAIR.match(text, start - 1):
                spans[-1] = spans[-1][0], end
            elif text[start:end].strip():
                spans.append((start, end))
    return spans


@remembered
def _edges(near: str) -> frozenset[int]:
    return frozenset(edge for span in _cut(near) for edge in span)


def _is_edge(text: str, at: int) -> bool:
    """A change of script is one, so only the run of kanji or of hiragana around it needs the tokenizer."""
    for run in _RUN.finditer(text, max(at - EDGE_REACH, 0), at + EDGE_REACH):
        if run.start() < at < run.end():
            return at - run.start() in _edges(run[0] + (run[1] or ""))
    return True


@remembered
def _analysis(text: str) -> tuple[tuple[tuple[str, ...], str], ...]:
    """Each word's part of speech and reading."""
    return tuple((word.part_of_speech(), word.reading_form()) for word in _sudachi("C").tokenize(text[:500]))


class Japanese(Unspaced):
    quotes = "「", "」"
    # In a context, a run of one script is a token. Sudachi would take a third of the search.
    _joining = tuple(re.compile(f"[{script}]") for script in (LATIN, _IN_A_LOAN, _KANJI, "ぁ-ゖ"))
    feminine = word_set("彼女 夫人")
    masculine = word_set("彼")
    titles = word_set("さん 様 大統領 首相 選手 監督 教授 議員 容疑者")

    def spans(self, text: str) -> list[Span]:
        return [word.span() for word in re.finditer(r"\S+", text)] if is_segmented(text) else _cut(text)

    def segmented(self, name: str) -> list[str]:
        return self.words(name)

    def cuts_no_word(self, text: str, start: int, end: int) -> bool:
        if (start and _KATAKANA_PAIR.match(text, start - 1)) or _KATAKANA_PAIR.match(text, end - 1):
            return False
        return _is_edge(text, start) and _is_edge(text, end)

    def pronounced(self, name: str) -> tuple[str, ...]:
        return ("".join(reading for _, reading in _analysis(name)) or name,)

    def tag_of_name(self, name: str) -> str:
        kinds = {part[2] for part, _ in _analysis(name)}
        return LOC if "地名" in kinds else PER if "人名" in kinds else ""

    def is_function_word(self, word: str) -> bool:
        return bool(_HIRAGANA.fullmatch(word)) and (len(word) < 3 or _analysis(word)[0][0][0] != "名詞")

    def looks_like_name(self, word: str) -> bool:
        return word[0].isupper() or any(part[1] == "固有名詞" for part, _ in _analysis(word))

    def is_common_noun(self, text: str) -> bool:
        parts = [part for part, _ in _analysis(text)]
        # Sudachi takes any katakana that it lacks for a common noun.
        return (
            not (text.isascii() or _KATAKANA_PAIR.match(text))
            and len(parts) == 1
            and parts[0][1] != "固有名詞"
        )

    def genders(self, text: str) -> set[str]:
        shown = (("f", "彼女(?!ら|たち)|夫人"), ("m", "彼(?![女ら等岸方])"))
        return {gender for gender, words in shown if re.search(words, text)}

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        """Nouns join with nothing between them, so a name is whole only between particles or marks."""
        before, after = text[:start].rstrip(), text[end:].lstrip()
        if _IN_COMPOUND.match(before[-1:]) or before.endswith("『"):
            return Pass.LONGER_NAME
        if _IN_COMPOUND.match(after) and not (old.tag == PER and _HONORIFIC.match(after)):
            return Pass.LONGER_NAME
        kind = "person" if _HONORIFIC.match(after) else ""
        return Slot(start, end, kind, tokenized=" " in text and is_segmented(text))

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        if slot.kind == "person" and new.tag != PER:
            return Pass.MODIFIER
        return Edit(slot.start, slot.end, new.text if slot.tokenized else joined(new.text))
