"""A candidate's translations: what its words are aligned to, again and again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entaug.lib.languages.language import Language, Span
from entaug.lib.method.mentions import places
from entaug.lib.mining.pairs import AlignedPair
from entaug.lib.mining.sounds import UNLIKE, alike, found_by_sound, in_full, uncrossed, without_neighbours
from entaug.lib.text.marks import NAME_DOT, NAME_DOTS

# A translation must win this share of the sample. Below it are stray alignments.
_LEAST_SHARE = 0.2
# A longer string is the name if it stands wherever this share of the shorter one's pairs have it.
_NEARLY_ALWAYS = 0.85
_MOSTLY = 0.65  # Enough for a transcription's first character, which has other spellings: 埃 and 艾.
_PAST_THREE_LETTERS = re.compile(r"(?<=\w{3})\w+")
_SOUNDS_RIGHT, _SOUND_WEIGHT = 0.6, 4
_MAX_TOKENS = 8
_MARKS_IN_NAMES = set(f"{NAME_DOTS}-.'’&")


class Translation(NamedTuple):
    text: str
    share: float  # Of the candidate's sample.
    pairs: list[AlignedPair]  # Those that have it.
    forms: tuple[str, ...] = ()  # The others that were seen, where `text` is a base form.


class _Reading(NamedTuple):
    """In one pair: the tokens aligned to the name, and the wider run that no other word has claimed."""

    pair: AlignedPair
    core: Span
    free: Span


def translations_of(
    name: str, sample: Sequence[AlignedPair], anchor: Language, other: Language
) -> list[Translation]:
    readings = [reading for pair in sample if (reading := _read(name, pair, anchor, other))]
    found: list[Translation] = []
    voters, least = len(sample), 2
    while readings:
        text, written = _best_string(name, readings, other)
        if other.inflects and written:
            text, written = base_form_of(name, [reading.pair for reading in readings], written, anchor, other)
            if not text:  # An adjective is how these pairs have the name, and no translation of it.
                readings = [reading for at, reading in enumerate(readings) if at not in written]
                continue
        supporters, forms = set(written), tuple(sorted(set(written.values()) - {text}))
        share = len(supporters) / len(sample)
        # A name has several transcriptions, and their sound vouches for the rarer ones too.
        sounds_right = (
            found and not other.spaced and text != name and alike(name, text, other) >= _SOUNDS_RIGHT
        )
        if len(supporters) < (2 if sounds_right else max(_LEAST_SHARE * voters, min(len(sample), least))):
            break
        if text == name and not other.cased:
            voters -= len(supporters)  # Left in its own script, it says nothing against a translation.
        else:
            least = 3  # A second translation must recur more often than a first.
        if not overlaps(text, found) or len(supporters) >= 5:
            pairs = [readings[at].pair for at in sorted(supporters)]
            text = without_neighbours(name, uncrossed(name, text, pairs, other), other)
            found.append(Translation(in_full(name, text, pairs, other), share, pairs, forms))
        readings = [reading for at, reading in enumerate(readings) if at not in supporters]
    return found if sum(translation.share for translation in found) >= 0.4 else []


def translation_by_sound(
    name: str, sample: Sequence[AlignedPair], anchor: Language, other: Language
) -> Translation | None:
    """With no links. None unless one translation is in nearly every pair."""
    written = found_by_sound(name, sample, other)
    if not written:
        return None
    text, found = Counter(sorted(written.values())).most_common(1)[0][0], len(written)
    if other.inflects:
        text, written = base_form_of(name, sample, written, anchor, other)
    else:
        written = {at: form for at, form in written.items() if form == text}
    if not text or len(written) < _NEARLY_ALWAYS * found or in_full(name, text, sample, other) != text:
        return None
    if (
        not (other.cased or other.spaced)
        and _completed(name, text, {pair.other for pair in sample}, other) != text
    ):
        return None
    forms = tuple(sorted(set(written.values()) - {text}))
    return Translation(text, len(written) / len(sample), [sample[at] for at in written], forms)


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
    return _Reading(pair, (run[0], run[-1] + 1), (low, high))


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
    pair, (first, last), (low, high) = reading
    spans = pair.other_spans
    ends = [at for at in range(low, high) if _may_end(pair.other[slice(*spans[at])], language, at == 0)]
    for start in ends:
        for end in ends:
            overlap = min(end + 1, last) - max(start, first)
            if overlap > 0 and 0 <= end - start < _MAX_TOKENS:
                text = pair.other[spans[start][0] : spans[end][1]]
                if re.search(r"\w\.(?:\w| ?[A-Z]{2})$", text) and pair.other[spans[end][1] :].startswith("."):
                    text += "."
                in_a_compound = language.spaced and pair.other.startswith("-", spans[end][1])
                yield text, overlap / (max(end + 1, last) - min(start, first)) * (0.6 if in_a_compound else 1)


def _best_string(name: str, readings: Sequence[_Reading], language: Language) -> tuple[str, dict[int, str]]:
    """With the form that it has in each reading that supports it. Forms that start alike vote as one."""
    votes: Counter[str] = Counter()
    supporters: dict[str, dict[int, str]] = defaultdict(dict)
    for at, reading in enumerate(readings):
        for text, agreement in dict(_strings(reading, language)).items():
            key = _starts(text) if language.inflects and language.spaced else text
            votes[key] += round(100 * agreement**2 * _for_its_sound(name, text, language))
            supporters[key][at] = text
    if not votes:
        return "", {}
    best = max(sorted(votes), key=votes.__getitem__)
    # An aligner often links only part of a rare name. The rest is always there, and linked to nothing.
    enough = max(3, _NEARLY_ALWAYS * len(supporters[best]))
    longer = [
        text
        for text in sorted(votes)
        if best in text and len(supporters[text]) >= enough and not language.is_described(text)
    ]
    if language.cased:
        # A translated name may end in lower case where it has lacked a word so far: Černé moře.
        is_short = not language.capitalizes_each_word and best.count(" ") < name.count(" ")
        longer = [
            text
            for text in longer
            if text[0].isupper()
            and (text.split()[-1][0].isupper() or (is_short and text.count(" ") <= name.count(" ")))
        ]
    # Unless it makes a name that sounded right sound worse: that is a noun which goes with it.
    sound = {text: alike(name, next(iter(supporters[text].values())), language) for text in (best, *longer)}
    best = max((text for text in longer if _keeps_sound(sound[best], sound[text])), key=len, default=best)
    if not (language.cased or language.spaced):
        text = _completed(name, best, {readings[at].pair.other for at in supporters[best]}, language)
        return text, dict.fromkeys(supporters[best], text)
    return best, supporters[best]


def _for_its_sound(name: str, text: str, language: Language) -> float:
    return 1 + _SOUND_WEIGHT * max(alike(name, text, language) - UNLIKE, 0)


def _keeps_sound(before: float, after: float) -> bool:
    return before < _SOUNDS_RIGHT or after >= before - 0.08


def _starts(text: str) -> str:
    return _PAST_THREE_LETTERS.sub("", text)


def base_form_of(
    name: str, pairs: Sequence[AlignedPair], written: dict[int, str], anchor: Language, language: Language
) -> tuple[str, dict[int, str]]:
    """The base form, and the pairs that have one of its forms. With no base form, all of them."""
    seen: Counter[tuple[str, str]] = Counter()
    for at, form in written.items():
        own, text = pairs[at].anchor, pairs[at].other
        start, first = text.index(form), own.find(name)
        role = anchor.role(own, first, first + len(name)) if first >= 0 else ""
        seen[form, language.use(text, start, start + len(form), role)] += 1
    base, forms = language.base_form(seen, name)
    return base, {at: form for at, form in written.items() if form in forms or not base}


def _completed(name: str, text: str, sentences: set[str], language: Language) -> str:
    """A segmenter may give up to two characters at each end of a name to the word beside it: 拉加 / 德说."""
    for at_the_end in (True, True, False, False):
        if at_the_end:
            neighbours = [sentence.partition(text)[2][:2] for sentence in sentences]
        else:
            neighbours = [sentence.rpartition(text)[0][:-3:-1] for sentence in sentences]
        before = alike(name, text, language)
        share = _MOSTLY if before >= _SOUNDS_RIGHT and not at_the_end else _NEARLY_ALWAYS
        character, is_free = _steady_character(neighbours, share)
        longer = text + character if at_the_end else character + text
        after = alike(name, longer, language)
        # Its sound vouches even for a character that is also a function word: 印 in 印多尔.
        if character and (
            after >= max(before + 0.05, _SOUNDS_RIGHT)
            or (is_free and _may_end(character, language, False) and _keeps_sound(before, after))
        ):
            text = longer
    return text


def _steady_character(neighbours: list[str], share: float) -> tuple[str, bool]:
    """Each neighbour is the character beside the name in one sentence, and then the one beyond that.

    Returns the first if it is in that share of them, and whether the second varies. In a set phrase, both stay.
    """
    character, count = Counter(sorted(two[:1] for two in neighbours)).most_common(1)[0]
    if count < max(2, share * len(neighbours)) or not character.isalpha() or character.isascii():
        return "", False
    beyond = Counter(two for two in neighbours if two[:1] == character).most_common(1)[0][1]
    return character, count > 2 and beyond < _NEARLY_ALWAYS * count
