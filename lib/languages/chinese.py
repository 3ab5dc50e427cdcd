"""Chinese, simplified or traditional, raw or already cut into words."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.languages.slots import Edit, Name, Pass, Slot
from entaug.lib.languages.unspaced import LATIN, Unspaced, is_segmented, joined
from entaug.lib.memory import remembered
from entaug.lib.text.column import Column, Ints, Mask, Spans, where
from entaug.lib.text.marks import NAME_DOT, NAME_DOTS
from entaug.lib.text.view import Span
from entaug.lib.text.words import word_set

_LATIN_BEFORE = re.compile(f"[{LATIN}] ?$")
_JOINERS = f"{NAME_DOTS}．-－"
# After a name, these make another name or a noun of it: 江苏省, 美国人, 湖人队.
_SUFFIX = re.compile(
    r"(?:[省市县州区镇村郡邦岛国人语文队籍裔军式版族制站港湾河湖海山城党]"
    r"|大学|银行|时报|日报|航空|半岛|群岛|地区|共和国|自治|大陆|本土|公司|集团|电视|股份)"
)
_TAGS = {"nr": PER, "nrt": PER, "nrfg": PER, "ns": LOC, "nt": ORG}
_ENDINGS = {
    ORG: re.compile(".(?:[会社党部局院队报]|组织|银行|公司|集团|大学|联盟|协会|航空)$"),
    LOC: re.compile(".[国省市县州区岛湾洲]$"),
    PER: NAME_DOT,
}
_SOUNDS = {"Q": "ch", "X": "s", "C": "ts", "Ji": "ki", "Er": "r"}
_PINYIN = re.compile("Q|X|C(?!h)|Ji|Er")
_PARTICLES = "上在和的与是说对将也及于把被从了等称则"
_REACH = 4  # The characters on each side of a name that show whether it cuts a word. At most EDGE_REACH.


@cache
def _to_simplified() -> dict[int, str]:
    """Character for character, so that offsets hold. jieba's dictionary is in simplified characters."""
    import opencc

    characters = [chr(code) for code in range(0x4E00, 0xA000)]
    converted = opencc.OpenCC("t2s").convert("\n".join(characters)).split("\n")
    return {ord(old): new for old, new in zip(characters, converted, strict=True) if old != new}


@cache
def _find_traditional() -> Callable[[str], object]:
    return re.compile(f"[{''.join(map(chr, _to_simplified()))}]").search


def simplified(text: str) -> str:
    return text.translate(_to_simplified()) if _find_traditional()(text) else text


@cache
def _jieba() -> Any:
    import rjieba  # Loads its dictionary, which other languages need not wait for.

    return rjieba


def _cut(text: str, guess: bool = True) -> list[str]:
    return _jieba().cut(simplified(text), guess)


def _words(text: str) -> Iterator[str]:
    """jieba guesses at the names that it lacks, and often takes a particle along: 推特上."""
    for word in _cut(text):
        if len(word) > 1 and word[-1] in _PARTICLES and not _jieba().has_word(word):
            yield from (word[:-1], word[-1])
        else:
            yield word


@remembered
def _part_of_speech(word: str) -> str:
    """Empty for anything but one word."""
    tags = [part_of_speech for _, part_of_speech in _jieba().tag(simplified(word))]
    return str(tags[0]) if len(tags) == 1 else ""


@remembered
def _cuts_no_jieba_word(near: str, start: int, end: int) -> bool:
    at = 0
    for word in _cut(near, guess=False):
        first, at = at, at + len(word)
        if first < start < at or first < end < at:
            # jieba lacks most long names, and joins their edge to a neighbour by chance.
            inside = first <= start and end <= at
            if inside or end - start <= 2:
                return False
    return True


@cache
def _simplified_codes() -> NDArray[np.uint32]:
    codes = np.arange(0x110000, dtype=np.uint32)
    codes[list(_to_simplified())] = list(map(ord, _to_simplified().values()))
    return codes


def _cut_all(lines: Column, guess: bool) -> Spans:
    """Simplified lines, in one call. The spans cover the column, its spaces and line breaks too."""
    words = _jieba().cut(lines.text, guess)
    sizes = np.fromiter(map(len, words), np.int64, len(words))
    return sizes.cumsum() - sizes, sizes.cumsum()


class Chinese(Unspaced):
    bleu_tokenizer = "zh"
    segmenter = "jieba"
    has_lexicon = True
    feminine = word_set("她 女士 小姐 夫人 太太")
    masculine = word_set("他 先生")
    function_words = word_set(
        "的 了 在 和 与 及 是 对 从 向 将 把 被 等 也 都 就 于 为 以 由 到 说 称 表示 已 该 这 其"
    )
    titles = word_set("总统 总理 主席 首相 先生 女士 夫人 夫妇 博士 院士 记者 王子 公主 委员 教授 部长")

    def spans(self, text: str) -> list[Span]:
        if is_segmented(text):
            return [word.span() for word in re.finditer(r"\S+", text)]
        spans, at = [], 0
        for word in _words(text):
            if not word.isspace():
                spans.append((at, at + len(word)))
            at += len(word)
        return spans

    def segmented(self, name: str) -> list[str]:
        return self.words(name)

    def in_one_script(self, lines: Column) -> Column:
        return Column(_simplified_codes().take(lines.codes))

    def spans_in(self, lines: Column) -> Spans:
        starts, ends = _cut_all(self.in_one_script(lines), guess=True)
        kept = ~where(str.isspace, lines.codes[starts])
        return starts[kept], ends[kept]

    def cuts_no_word(self, text: str, start: int, end: int) -> bool:
        if not super().cuts_no_word(text, start, end):
            return False
        first = max(start - _REACH, 0)
        return _cuts_no_jieba_word(text[first : end + _REACH], start - first, end - first)

    def are_whole(self, lines: Column, starts: Ints, ends: Ints) -> Mask:
        """The rule of `_cuts_no_jieba_word`, on columns."""
        near, moved = lines.around(starts, ends, _REACH)
        firsts, lasts = _cut_all(self.in_one_script(near), guess=False)
        left, right = (np.searchsorted(firsts, edges + moved, "right") - 1 for edges in (starts, ends))
        cuts = (firsts[left] < starts + moved) | (firsts[right] < ends + moved)
        is_part = cuts & ((lasts[left] >= ends + moved) | (ends - starts <= 2))
        return ~is_part & super().are_whole(lines, starts, ends)

    def tagged_names(self, text: str) -> Iterator[tuple[str, str]]:
        at = 0
        for word, part_of_speech in _jieba().tag(simplified(text)):
            if part_of_speech in _TAGS:
                yield text[at : at + len(word)], _TAGS[part_of_speech]
            at += len(word)

    def tag_of_name(self, name: str) -> str:
        """From its ending, else from jieba."""
        name = simplified(name).replace(" ", "")
        for tag, ending in _ENDINGS.items():
            if ending.search(name):
                return tag
        return next((tag for _, tag in self.tagged_names(name)), "")

    def pronounced(self, name: str) -> tuple[str, ...]:
        """In pinyin, as Chinese names are written abroad, and by the foreign sounds that its letters stand for."""
        pinyin = anyascii(name)
        return pinyin, _PINYIN.sub(lambda letters: _SOUNDS[letters[0]], pinyin)

    def looks_like_name(self, word: str) -> bool:
        return word[0].isupper() or (len(word) > 1 and word[0] >= "\u3400" and not self.is_common_noun(word))

    def is_common_noun(self, text: str) -> bool:
        if _part_of_speech(text):
            return _part_of_speech(text) not in (*_TAGS, "nz", "j", "x", "eng")
        words = _cut(text)  # A phrase of common nouns, unless it ends as names do: 活性物质, but 世贸组织.
        return (
            len(words) > 1
            and not self.tag_of_name(text)
            and all(len(w) > 1 and self.is_common_noun(w) for w in words)
        )

    def genders(self, text: str) -> set[str]:
        text = re.sub("其他|他人|[他她][们們]|吉他", "", text)
        of = (("f", self.feminine), ("m", self.masculine))
        return {gender for gender, words in of if any(word in text for word in words)}

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        before, after = text[:start].rstrip(), text[end:].lstrip()
        if (before and before[-1] in _JOINERS) or (after and after[0] in _JOINERS):
            return Pass.LONGER_NAME
        if _LATIN_BEFORE.search(before[-1:]) or (after[:1].isascii() and after[:1].isalpha()):
            return Pass.LONGER_NAME
        if old.tag == LOC and old.text[0] >= "\u3400" and old.text[0] in before + after:
            return Pass.REPEATED  # A place's first character stands for it: 伊朗 and 伊核, 美国 and 美方.
        if before.endswith("《") or after.startswith("》"):
            return Pass.LONGER_NAME  # These marks are for the titles of works alone.
        if after:
            # The suffix must be a word, or end the name: 市 in 北京市的 is one, in 北京市场 it is not.
            word = _cut(after[:6], guess=False)[0]
            if _SUFFIX.fullmatch(word):
                return Pass.LONGER_NAME
        return Slot(start, end, tokenized=" " in text and is_segmented(text))

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        return Edit(slot.start, slot.end, new.text if slot.tokenized else joined(new.text))

    def is_function_word(self, word: str) -> bool:
        # Not adverbs, since jieba takes 约旦 and 首尔 for those.
        return super().is_function_word(word) or (len(word) > 1 and _part_of_speech(word) in ("p", "c", "r"))
