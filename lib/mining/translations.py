"""A candidate's translations: what its words are aligned to, again and again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from entaug.lib.languages.language import Language, Span
from entaug.lib.method.mentions import places
from entaug.lib.models.aligners import Links
from entaug.lib.text.marks import NAME_DOT, NAME_DOTS

# A translation must win this share of the sample. Below it are stray alignments.
_LEAST_SHARE = 0.2
# A longer string is the name if it stands wherever this share of the shorter one's pairs have it.
_NEARLY_ALWAYS = 0.85
_PAST_THREE_LETTERS = re.compile(r"(?<=\w{3})\w+")
_MAX_TOKENS = 8
_MARKS_IN_NAMES = set(f"{NAME_DOTS}-.'’&")


@dataclass(eq=False)
class AlignedPair:
    """A pair as the miner sees it: the anchor side, where candidates are found, and the other."""

    anchor: str
    other: str
    anchor_spans: list[Span]
    other_spans: list[Span]
    links: Links = field(default_factory=list)  # (anchor token, other token)


class Translation(NamedTuple):
    text: str
    share: float  # Of the candidate's sample.
    certainty: float  # supporters / (sample + 1), so that 2 of 2 is less sure than 20 of 20.
    pairs: list[AlignedPair]  # Those that have it.
    forms: tuple[str, ...] = ()  # The others that were seen, where `text` is a base form.


class _Reading(NamedTuple):
    """In one pair: the tokens aligned to the name, and the wider run that no other word has claimed."""

    pair: AlignedPair
    core: Span
    free: Span
    role: str  # Of the name, on the anchor side.


def translations_of(
    name: str, sample: Sequence[AlignedPair], anchor: Language, other: Language
) -> list[Translation]:
    readings = [reading for pair in sample if (reading := _read(name, pair, anchor, other))]
    found: list[Translation] = []
    voters, least = len(sample), 2
    while readings:
        text, written = _best_string(readings, other)
        if other.inflects and written:
            text, written = _base_form(name, readings, written, other)
            if not text:  # An adjective is how these pairs have the name, and no translation of it.
                readings = [reading for at, reading in enumerate(readings) if at not in written]
                continue
        supporters, forms = set(written), tuple(sorted(set(written.values()) - {text}))
        share = len(supporters) / len(sample)
        if len(supporters) < max(_LEAST_SHARE * voters, min(len(sample), least)):
            break
        if text == name and not other.cased:
            voters -= len(supporters)  # Left in its own script, it says nothing against a translation.
        else:
            least = 3  # A second translation must recur more often than a first.
        if not overlaps(text, found) or len(supporters) >= 5:
            pairs = [readings[at].pair for at in sorted(supporters)]
            found.append(Translation(text, share, len(pairs) / (len(sample) + 1), pairs, forms))
        readings = [reading for at, reading in enumerate(readings) if at not in supporters]
    return found if sum(translation.share for translation in found) >= 0.4 else []


def overlaps(text: str, translations: Sequence[Translation]) -> bool:
    return any(text in known.text or known.text in text for known in translations)


def is_set_off(name: str, pair: AlignedPair, anchor: Language, other: Language) -> bool:
    """Whether a dot parts the name's translation from the rest of a longer name: Cook in 蒂姆·库克."""
    reading = _read(name, pair, anchor, other)
    if not reading:
        return False
    start, end = pair.other_spans[reading.core[0]][0], pair.other_spans[reading.core[1] - 1][1]
    dots = NAME_DOT.match(pair.other[:start].rstrip()[-1:]), NAME_DOT.match(pair.other[end:].lstrip())
    if not any(dots) or NAME_DOT.search(pair.other, start, end):
        return False
    # The longer name must go on in the same direction, or the link is to its other part.
    return any(
        (not dots[0] or anchor.longer_name(pair.anchor[:last], first, last))
        and (not dots[1] or anchor.longer_name(pair.anchor[first:], 0, last - first))
        for first, last in places(name, pair.anchor, anchor)
    )


def _read(name: str, pair: AlignedPair, anchor: Language, other: Language) -> _Reading | None:
    spans = places(name, pair.anchor, anchor)
    if not spans:
        return None
    # A name that stands alone says more than the same letters inside a longer one.
    start, end = min(spans, key=lambda span: anchor.longer_name(pair.anchor, *span) is not None)
    own = {at for at, (first, last) in enumerate(pair.anchor_spans) if first < end and start < last}
    words = [pair.other[first:last] for first, last in pair.other_spans]
    linked = sorted({j for i, j in pair.links if i in own and _may_end(words[j], other, j == 0)})
    if not linked:
        return None
    claimed = {j for i, j in pair.links if i not in own} - set(linked)
    runs = [[linked[0]]]
    for j in linked[1:]:
        if j - runs[-1][-1] <= 3 and all(
            _may_join(words[k], other, k in claimed) for k in range(runs[-1][-1] + 1, j)
        ):
            runs[-1].append(j)
        else:
            runs.append([j])
    run = max(runs, key=len)
    low, high = run[0], run[-1] + 1
    while low > 0 and run[0] - low < 3 and _may_join(words[low - 1], other, low - 1 in claimed):
        low -= 1
    while high < len(words) and high - run[-1] <= 3 and _may_join(words[high], other, high in claimed):
        high += 1
    return _Reading(pair, (run[0], run[-1] + 1), (low, high), anchor.role(pair.anchor, start, end))


def _may_end(word: str, language: Language, first: bool) -> bool:
    if (word.isupper() and len(word) > 1) or (
        word.istitle() and word.lower() in language.articles and not first
    ):
        return True  # An acronym, or the article of La Haye.
    return word[0].isalnum() and not language.is_function_word(word) and word.lower() not in language.titles


def _may_join(word: str, language: Language, claimed: bool) -> bool:
    """Whether a word that is not linked to the name may yet be part of its translation."""
    if (
        word in _MARKS_IN_NAMES
        or word in language.connectors
        or (word.istitle() and word.lower() in language.articles)
    ):
        return True
    if not language.cased and len(word) == 1:
        return word.isalnum()  # Often a piece of a name that the segmenter lacks, whatever it is linked to.
    return word[0].isalnum() and not claimed and not language.is_common_noun(word)


def _strings(reading: _Reading, language: Language) -> Iterator[tuple[str, float]]:
    """Each string that the name's translation may be, and how well it agrees with the links."""
    pair, (first, last), (low, high), _ = reading
    spans = pair.other_spans
    ends = [at for at in range(low, high) if _may_end(pair.other[slice(*spans[at])], language, at == 0)]
    for start in ends:
        for end in ends:
            overlap = min(end + 1, last) - max(start, first)
            if overlap > 0 and 0 <= end - start < _MAX_TOKENS:
                text = pair.other[spans[start][0] : spans[end][1]]
                if re.search(r"\w\.\w$", text) and pair.other[spans[end][1] :].startswith("."):
                    text += "."
                yield text, overlap / (max(end + 1, last) - min(start, first))


def _best_string(readings: Sequence[_Reading], language: Language) -> tuple[str, dict[int, str]]:
    """With the form that it has in each reading that supports it. Forms that start alike vote as one."""
    votes: Counter[str] = Counter()
    supporters: dict[str, dict[int, str]] = defaultdict(dict)
    for at, reading in enumerate(readings):
        for text, agreement in dict(_strings(reading, language)).items():
            key = _starts(text) if language.inflects and language.spaced else text
            votes[key] += round(100 * agreement**2)
            supporters[key][at] = text
    if not votes:
        return "", {}
    best = max(sorted(votes), key=votes.__getitem__)
    # An aligner often links only part of a rare name. The rest is always there, and linked to nothing.
    enough = max(3, _NEARLY_ALWAYS * len(supporters[best]))
    longer = [text for text in sorted(votes) if best in text and len(supporters[text]) >= enough]
    if language.cased:
        longer = [text for text in longer if text[0].isupper() and text.split()[-1][0].isupper()]
    best = max(longer, key=len, default=best)
    if not (language.cased or language.spaced):
        text = _completed(best, {readings[at].pair.other for at in supporters[best]}, language)
        return text, dict.fromkeys(supporters[best], text)
    return best, supporters[best]


def _starts(text: str) -> str:
    return _PAST_THREE_LETTERS.sub("", text)


def _base_form(
    name: str, readings: Sequence[_Reading], written: dict[int, str], language: Language
) -> tuple[str, dict[int, str]]:
    """The base form, and the readings that have one of its forms. With no base form, all of them."""
    seen: Counter[tuple[str, str]] = Counter()
    for at, form in written.items():
        text = readings[at].pair.other
        start = text.index(form)
        seen[form, language.use(text, start, start + len(form), readings[at].role)] += 1
    base, forms = language.base_form(seen, name)
    return base, {at: form for at, form in written.items() if form in forms or not base}


def _completed(name: str, sentences: set[str], language: Language) -> str:
    """A segmenter may give up to two characters at each end of a name to the word beside it: 拉加 / 德说."""
    for _ in range(2):
        name += _steady_character([text.partition(name)[2][:2] for text in sentences], language)
    for _ in range(2):
        before = (text.rpartition(name)[0] for text in sentences)
        name = _steady_character([text[-1:] + text[-2:-1] for text in before], language) + name
    return name


def _steady_character(neighbours: list[str], language: Language) -> str:
    """Each neighbour is the character beside the name in one sentence, and then the one beyond that.

    The first is the name's own if it is nearly always there while the second varies. In a set phrase, both stay.
    """
    character, count = Counter(sorted(two[:1] for two in neighbours)).most_common(1)[0]
    beyond = Counter(two for two in neighbours if two[:1] == character).most_common(1)[0][1]
    is_steady = count >= max(3, _NEARLY_ALWAYS * len(neighbours)) and beyond < _NEARLY_ALWAYS * count
    is_letter = character.isalpha() and not character.isascii()
    return character if is_steady and is_letter and _may_end(character, language, False) else ""
