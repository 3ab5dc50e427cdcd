"""Names by their sound. What stands in nearly all of a name's pairs, and sounds like it, needs no aligner."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from entaug.lib.languages.language import Language
from entaug.lib.memory import remembered
from entaug.lib.mining.pairs import AlignedPair
from entaug.lib.text.marks import NAME_DOTS
from entaug.lib.text.sound import likeness

_STEADY = 0.8  # The share of a name's pairs that have it, which leaves too few for a second translation.
_LEAST_PAIRS, _MOST_PAIRS = 3, 12
# Likeness: of two spellings in alphabets, of one that went through syllables, and the least that is no chance.
SAME, _TRANSCRIBED, UNLIKE = 0.78, 0.55, 0.45
_CLEARLY = 0.15  # By how much one reading must sound better than another.
_WORD = re.compile(r"\w+(?:(?:[-&]|'(?=[A-Z]))\w+)*")
_PARTS = re.compile(rf"[^\s{NAME_DOTS}-]+")
_MAX_CHARACTERS = 16


@remembered
def alike(name: str, translation: str, other: Language) -> float:
    """The parts of a person's name may stand in either order."""
    words = name.split(" ")
    orders = (name, " ".join(reversed(words))) if len(words) == 2 else (name,)
    return max(likeness(order, spoken) for order in orders for spoken in other.pronounced(translation))


def found_by_sound(name: str, sample: Sequence[AlignedPair], other: Language) -> dict[int, str]:
    """The name's form in each pair that has one. Empty if the aligner must decide."""
    if len(sample) < _LEAST_PAIRS:
        return {}
    texts = [pair.other for pair in sample]
    if other.spaced:
        written = _in_words(name, texts, other)
    else:
        runs = _steady_runs(texts[:_MOST_PAIRS])
        best = max(runs, key=lambda run: alike(name, run, other), default="")
        is_found = best and alike(name, best, other) >= _TRANSCRIBED and not _has_a_tail(name, best, other)
        written = (
            {at: best for at, text in enumerate(texts) if _has_whole(text, best, other)} if is_found else {}
        )
    return written if len(written) >= _STEADY * len(texts) else {}


def _has_whole(text: str, string: str, language: Language) -> bool:
    start = text.find(string)
    return start >= 0 and language.is_whole(text, start, start + len(string))


def _in_words(name: str, texts: list[str], other: Language) -> dict[int, str]:
    length, written = len(_WORD.findall(name)), {}
    exact = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    for at, text in enumerate(texts):
        if name in text and exact.search(text):
            written[at] = name
        elif len(name) > 3 and not name.isupper():  # A short word sounds like too many others.
            words = [word.span() for word in _WORD.finditer(text)]
            phrases = (
                text[first[0] : last[1]]
                for first, last in zip(words, words[length - 1 :], strict=False)
                if not other.cased or (text[first[0]].isupper() and text[last[0]].isupper())
            )
            best = max(phrases, key=lambda phrase: likeness(name, phrase), default="")
            if best and likeness(name, best) >= SAME and not re.search(r"[,;:()\"«»„“”]", best):
                written[at] = best
        if at + 1 - len(written) > (1 - _STEADY) * len(texts):
            return {}
    return written


def _steady_runs(texts: list[str]) -> Iterator[str]:
    """The longest strings of which every two neighbouring characters are in nearly all the texts."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(set(map(str.__add__, text, text[1:])))
    steady = {two for two, count in counts.items() if count >= _STEADY * len(texts)}
    for text in texts[:2]:
        for is_steady, run in groupby(map(str.__add__, text, text[1:]), steady.__contains__):
            if is_steady:
                first, *rest = run
                found = re.sub(r"^\W+|\W+$", "", first + "".join(two[1] for two in rest))
                if 1 < len(found) <= _MAX_CHARACTERS and re.fullmatch(rf"[\w {NAME_DOTS}-]+", found):
                    yield found


def _has_a_tail(name: str, run: str, other: Language) -> bool:
    """Whether one end may be a neighbour's: it is a function word, or the run sounds as good without it."""
    if without_neighbours(name, run, other) != run:
        return True
    return any(alike(name, shorter, other) >= alike(name, run, other) for shorter in (run[1:], run[:-1]))


def without_neighbours(name: str, translation: str, other: Language) -> str:
    """Less a word that always stands beside the name, but adds nothing to its sound: 在 津巴布韦, 京都 议定书."""
    spans = [] if other.spaced or name.isupper() else other.spans(translation)
    if len(spans) < 2:
        return translation
    first, last = translation[slice(*spans[0])], translation[slice(*spans[-1])]
    shorter = [translation[spans[1][0] :]] if other.is_function_word(first) else []
    whole = alike(name, translation, other)
    if " " not in name and whole < SAME and other.is_common_noun(last) and not other.is_designator(last):
        shorter.append(translation[: spans[-2][1]])
    # A segmenter cuts a name that it lacks anywhere, so what is left must be one that it knows.
    known = (one for one in shorter if len(other.spans(one)) == 1 and len(one) > 1 and other.tag_of_name(one))
    return next((one for one in known if alike(name, one, other) >= whole - _CLEARLY), translation)


def in_full(name: str, translation: str, pairs: Sequence[AlignedPair], other: Language) -> str:
    """What all the pairs have may be only a short form, or what two spellings share: 克萨斯 for Texas."""
    if other.spaced:
        return translation
    around: dict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        before, _, after = pair.other.partition(translation)
        for one in {before[-1:] + translation, translation + after[:1], translation + after[:2]}:
            around[one].append(pair.other)
    least, often = max(alike(name, translation, other) + 0.08, _TRANSCRIBED + 0.1), max(2, len(pairs) / 4)
    counts = {
        one: sum(_has_as_words(text, one, other) for text in texts)
        for one, texts in sorted(around.items())
        if len(texts) >= often and one.isalpha() and alike(name, one, other) >= least
    }
    better = [one for one, n in counts.items() if n >= often and not other.is_function_word(one[-1])]
    return max(better, key=counts.__getitem__, default=translation)


def _has_as_words(text: str, string: str, language: Language) -> bool:
    start = text.find(string)
    return {start, start + len(string)} <= {edge for span in language.spans(text) for edge in span}


def uncrossed(name: str, translation: str, pairs: Sequence[AlignedPair], other: Language) -> str:
    """Two names that always stand together may get each other's links. Their sound tells them apart."""
    if other.spaced or len(pairs) < 2 or alike(name, translation, other) >= UNLIKE or len(name) < 5:
        return translation
    spans, text = pairs[0].other_spans, pairs[0].other
    strings = {text[first[0] : last[1]] for at, first in enumerate(spans) for last in spans[at : at + 4]}
    steady = [one for one in sorted(strings) if one.isalpha() and all(one in pair.other for pair in pairs)]
    best = max(steady, key=lambda one: alike(name, one, other), default="")
    return best if best and alike(name, best, other) >= SAME else translation


def covers_a_part(name: str, translation: str, anchor: Language, other: Language) -> bool:
    """Whether one side is just some words of the other: Andy Warhol and Warhol."""
    whole = alike(name, translation, other)
    least = max(whole + _CLEARLY, SAME if other.spaced else _TRANSCRIBED + 0.1)
    # Where words have no spaces, the sound of a translated noun cannot be told from the name's.
    has_a_noun = not other.spaced and _has_a_noun(name, anchor)
    if not has_a_noun and any(alike(part, translation, other) >= least for part in _stretches(name)):
        return True
    return any(alike(name, part, other) >= least for part in _stretches(translation))


def has_more(name: str, translation: str, anchor: Language, other: Language) -> bool:
    """Whether a part has the name's whole sound, and the rest is no word like "province": 格陵兰鲨, Greenland."""
    if other.spaced or translation.isascii() or _has_a_noun(name, anchor):
        return False
    least, cuts = max(alike(name, translation, other) + 0.05, _TRANSCRIBED), range(2, len(translation))
    parts = [translation[:at] for at in cuts if not other.is_designator(translation[at:])]
    parts += [translation[-at:] for at in cuts if len(translation) - at > 1]
    return any(alike(name, part, other) >= least for part in parts)


def _has_a_noun(name: str, language: Language) -> bool:
    """One that is translated, not transcribed: Ocean, University."""
    return not (language.place_words | language.organization_words).isdisjoint(name.lower().split())


def _stretches(name: str) -> Iterator[str]:
    words = [word.span() for word in _PARTS.finditer(name)]
    for first, last in combinations(range(len(words) + 1), 2):
        if last - first < len(words):
            yield name[words[first][0] : words[last - 1][1]]
