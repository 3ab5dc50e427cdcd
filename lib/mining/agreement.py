"""The translation of a title or a label: the words on which its pairs agree, whatever they sound like."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from entaug.lib.entries import WORK, Entry, entity_id
from entaug.lib.languages.language import Language, opens_sentence
from entaug.lib.languages.morphology import morphology
from entaug.lib.mining.certainty import Signs, of_translation
from entaug.lib.mining.edges import to_its_edges
from entaug.lib.mining.miner import PAIRS_PER_ALIGNMENT, both_ways, is_a_loan, without_copies
from entaug.lib.mining.pairs import AlignedPair, align
from entaug.lib.mining.sounds import alike
from entaug.lib.mining.titles import LABEL, are_joined, parts_of
from entaug.lib.mining.translations import Translation, base_form_of
from entaug.lib.models.aligners import Aligner
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.view import readable

AGREED = pa.schema(
    [("source", pa.string()), ("target", pa.string()), ("certainty", pa.float64()), ("is_label", pa.bool_())]
)
_OF_A_LABEL = 0.95  # Its score, as `of_translation` gives the others'.
_OF_A_TITLE = 0.7  # No tagger has confirmed its edges.
_MOSTLY, _LEAST_BOTH_WAYS = 0.6, 0.4
_APART = 3  # A part that is this many times as common as the whole is a name of its own.
_MOST_TOKENS, _TEMPLATE = 16, 10
# No label has a bracket or a bullet, so one in its translation comes with a reading, a note or a list.
_NOTE = re.compile(r"[\t(（]|^\W*[-–—•・·*■●○]")
_WORD = re.compile(r"[^\W\d_]+")


class _Place(NamedTuple):
    """In one pair: the other side's tokens, and which of them are linked to the name and which to other words."""

    pair: AlignedPair
    words: list[str]
    inside: set[int]
    claimed: set[int]


def agreed(
    samples: pa.Table, languages: tuple[Language, Language], side: int, aligner: Aligner | None
) -> pa.Table:
    """With no aligner, only the labels."""
    anchor, other = languages[side], languages[1 - side]
    pairs: dict[int, AlignedPair] = {}
    by_name: dict[str, list[AlignedPair]] = defaultdict(list)
    ordered = samples.sort_by([("line", "ascending"), ("name", "ascending")])
    for name, key, *sides in rows_of(ordered, "name", "pair", "source", "target"):
        pair = AlignedPair(readable(sides[side]).strip(), readable(sides[1 - side]).strip())
        by_name[name].append(pairs.setdefault(key, pair))
    labels = _without_templates([name[1:] for name in by_name if name.startswith(LABEL)], anchor)
    found: list[tuple[str, str, float, bool]] = []
    for name in labels:
        if text := _of_label(name, by_name[LABEL + name], by_name.get(name, ()), anchor, other):
            is_sure = other.cased or _shows_a_name(name, text, anchor, other)
            found.append((name, text, _OF_A_LABEL if is_sure else _OF_A_TITLE, is_sure))
    if aligner:
        some = [pairs[key] for key in sorted(pairs)][:PAIRS_PER_ALIGNMENT]
        parts = Counter(part[0] for pair in some for part in parts_of(pair.anchor))
        titles = {
            name: varied
            for name, own in sorted(by_name.items())
            if not name.startswith(LABEL) and _is_a_title(name, varied := _varied(name, own), parts, anchor)
        }
        found += [(*row, False) for row in _translated(titles, some, aligner, anchor, other)]
    return table_of([(row[side], row[1 - side], *row[2:]) for row in found], AGREED)


def with_titles(names: list[Entry], titles: pa.Table) -> tuple[list[Entry], dict[int, int]]:
    """All the mined entries and, for each that a label or agreement vouches for, the mentions that it needs.

    A label adds to a name's translations. A title yields to both, unless it completes one that lacks words.
    """
    entries, least = {entry[:2]: entry for entry in names}, dict[int, int]()
    tags, counts = {entry.source: entry.tag for entry in names}, Counter(entry.source for entry in names)
    only = {entry.source: entry.target for entry in names if counts[entry.source] == 1}
    for source, target, certainty, is_label in sorted(
        rows_of(titles, *AGREED.names), key=lambda row: (not row[3], row)
    ):
        if known := entries.get((source, target)):
            entries[source, target] = known._replace(certainty=max(known.certainty, certainty))
        elif is_label or source not in tags or _completes(source, target, only.get(source)):
            if not is_label and source in only:
                del entries[source, only.pop(source)]
            entries[source, target] = Entry(
                source, target, tags.setdefault(source, WORK), certainty, mined=True
            )
        least.setdefault(entity_id(source, target), 1 if is_label else 2)
    return list(entries.values()), least


def _completes(source: str, target: str, known: str | None) -> bool:
    return known is not None and known in target and known.count(" ") < source.count(" ") == target.count(" ")


def _without_templates(labels: list[str], language: Language) -> list[str]:
    """ "Defeat Ann" and "Defeat Bob" are sentences about names, and "Sir Ann" is a name."""
    is_common = morphology(language).is_common

    def frame(label: str) -> str:
        first, last = label.split()[0], label.split()[-1]
        is_said = (
            " " in label and is_common(first) and first.lower() not in language.titles and not is_common(last)
        )
        return label.removesuffix(last) if is_said else ""

    frames = Counter(map(frame, labels))
    return [label for label in labels if not frame(label) or frames[frame(label)] < _TEMPLATE]


def _of_label(
    name: str,
    pairs: Sequence[AlignedPair],
    sentences: Sequence[AlignedPair],
    anchor: Language,
    other: Language,
) -> str:
    """One common word, such as Back, is a name only if a sentence gives it a capital too."""
    is_a_word = anchor.is_function_word(name) or (" " not in name and _only_opens(name, sentences, anchor))
    if is_a_word or anchor.is_date(name):
        return ""
    text = Counter(pair.other for pair in pairs).most_common(1)[0][0]
    is_sentence = text[-1:] in ".!?:…。" or len(text) > 3 * len(name) + 15
    is_a_word = (other.cased and text.islower() and " " not in name) or is_a_loan(name, text, other)
    return "" if is_sentence or is_a_word or _NOTE.search(text) else text


def _shows_a_name(name: str, text: str, anchor: Language, other: Language) -> bool:
    """With no capitals to tell, a phrase or common nouns may be a heading, and must recur: Origin of the Name."""
    sides = (name, anchor), (text, other)
    is_a_phrase = any(own.is_function_word(word) for one, own in sides for word in own.words(one))
    return not is_a_phrase and (other.spaced or other.looks_like_name(text))


def _only_opens(name: str, pairs: Sequence[AlignedPair], language: Language) -> bool:
    """Whether it starts with a common word, whose capital only ever starts a sentence."""
    is_opening = all(opens_sentence(pair.anchor, pair.anchor.find(name)) for pair in pairs)
    return is_opening and morphology(language).is_common(name.split()[0])


def _varied(name: str, pairs: list[AlignedPair]) -> list[AlignedPair]:
    """One sentence with two translations says one thing, and a headline is no name."""
    own = {pair.anchor: pair for pair in pairs if name in pair.anchor and name != pair.anchor}
    return without_copies(list(own.values()))


def _is_a_title(name: str, pairs: list[AlignedPair], seen: Counter[str], language: Language) -> bool:
    """Not a part of a longer one, a list of names, an office, or a word that a dictionary has."""
    words, parts = _WORD.findall(name), [part[0] for part in parts_of(name)]
    if len(pairs) < 2 or not words or not language.titles.isdisjoint(map(str.lower, words)):
        return False
    if len(words[-1]) < 2 and any(map(language.is_function_word, parts)):  # "Hello, I".
        return False
    if name.isalpha() and (morphology(language).lemmas(name) or language.is_function_word(name)):
        return False
    if len(parts) > 1 and all(seen[part] >= _APART * len(pairs) or part[0].isdigit() for part in parts):
        return False
    # A date, or an adjective at its end.
    doubtful = words if any(map(str.isdigit, name)) else words[-1:]
    if _only_opens(name, pairs, language) or any(language.is_no_name(one, 0, len(one)) for one in doubtful):
        return False
    neighbours = Counter(one for pair in pairs for one in _neighbours(name, pair.anchor, language))
    return max(neighbours.values(), default=0) < max(2, _MOSTLY * len(pairs))


def _neighbours(name: str, text: str, language: Language) -> Iterator[str]:
    """The name with the capitals that it may go on with, on either side."""
    start, parts = text.find(name), parts_of(text)
    for one, following in pairwise(parts):
        if one.end() == start + len(name) and are_joined(text, one, following, language):
            yield text[start : following.end()]
        is_opening = opens_sentence(text, one.start()) and language.is_function_word(one[0])
        if following.start() == start and not is_opening and are_joined(text, one, following, language):
            yield text[one.start() : start]


def _translated(
    titles: dict[str, list[AlignedPair]],
    some: list[AlignedPair],
    aligner: Aligner,
    anchor: Language,
    other: Language,
) -> Iterator[tuple[str, str, float]]:
    needed = list(dict.fromkeys([*(pair for own in titles.values() for pair in own)]))
    batches = math.ceil(len(needed) / PAIRS_PER_ALIGNMENT)
    for at in range(batches):
        align(
            list(dict.fromkeys([*needed[at::batches], *some]))[:PAIRS_PER_ALIGNMENT], aligner, anchor, other
        )
    found = [(name, one) for name, own in titles.items() if (one := _in_common(name, own, anchor, other))]
    found = [(name, to_its_edges(name, one, anchor, other)) for name, one in found]
    for (name, one), share in zip(found, both_ways(found, some, other), strict=True):
        if share >= _LEAST_BOTH_WAYS:
            signs = Signs(alike(name, one.text, other), len(one.pairs), len(titles[name]), share, False)
            yield name, one.text, _OF_A_TITLE * of_translation(signs)


def _place(name: str, pair: AlignedPair) -> _Place:
    start = pair.anchor.find(name)
    own = {
        at for at, (first, last) in enumerate(pair.anchor_spans) if first < start + len(name) and start < last
    }
    inside = {j for i, j in pair.links if i in own}
    words = [pair.other[first:last] for first, last in pair.other_spans]
    return _Place(pair, words, inside, {j for _, j in pair.links} - inside)


def _in_common(name: str, pairs: list[AlignedPair], anchor: Language, other: Language) -> Translation | None:
    """The run of tokens that most pairs have, and that the words around the name explain the least."""
    places = [_place(name, pair) for pair in pairs]
    where: dict[tuple[str, ...], dict[int, tuple[float, int]]] = defaultdict(dict)
    for at, place in enumerate(places):
        for first, last, merit in _runs(place, other):
            own = where[tuple(_stem(word, other) for word in place.words[first:last])]
            own[at] = max(own.get(at, (merit, first)), (merit, first))
    least = max(2, _MOSTLY * len(pairs))
    shared = {key: sum(merit for merit, _ in own.values()) for key, own in where.items() if len(own) >= least}
    if not shared or shared[best := max(sorted(shared), key=shared.__getitem__)] <= 0:
        return None
    written = {}
    for at, (_, first) in where[best].items():
        spans = pairs[at].other_spans
        written[at] = pairs[at].other[spans[first][0] : spans[first + len(best) - 1][1]]
    text = Counter(sorted(written.values(), key=len)).most_common(1)[0][0]
    declined = (
        other.is_article(places[at].words[first - 1]) for at, (_, first) in where[best].items() if first
    )
    if other.inflects and (len(set(written.values())) > 1 or any(declined)):
        text = base_form_of(name, pairs, written, anchor, other)[0] or text
    is_ordinal = re.search(r" [IVX]+$", text) and any(f"{text}. " in pair.other for pair in pairs)
    text += "." * bool(is_ordinal)  # Heinrich II.
    return (
        Translation(text, len(written) / len(pairs), [pairs[at] for at in written])
        if _is_whole(name, text)
        else None
    )


def _is_whole(name: str, text: str) -> bool:
    """Not some of the name's own words, nor its names with other words between them: Oslo und Bergen."""
    parts, (own, theirs) = parts_of(name), (set(_WORD.findall(one)) for one in (name, text))
    is_a_list = (
        len(parts) > 1 and text != name and [one[0] for one in parts] == [one[0] for one in parts_of(text)]
    )
    is_sized = 1 / 3 < len(text) / len(name) < 3 and text.count("(") == text.count(")")
    return is_sized and not (text.islower() or theirs < own or (is_a_list and " of " not in name))


def _stem(word: str, language: Language) -> str:
    return re.sub("(?<=...)(?:e[mnrs]?|s)$", "", word) if language.inflects else word


def _runs(place: _Place, language: Language) -> Iterator[tuple[int, int, float]]:
    """Those that can be a name. Each word counts for it if it is linked to the name or to nothing, and else against."""
    words, spans, text = place.words, place.pair.other_spans, place.pair.other
    merits = [
        (1 if at in place.inside else -0.6 if at in place.claimed else 0.5) * (1 if word.isalnum() else 0.2)
        for at, word in enumerate(words)
    ]
    near = place.inside or set(range(len(words))) - place.claimed
    for first, word in enumerate(words):
        has_capital = word[0].isupper() and not opens_sentence(text, spans[first][0])
        if (
            not word.isalnum()
            or (language.is_function_word(word) and not has_capital)
            or _is_joined(text, spans[first][0] - 1)
        ):
            continue
        if language.capitalizes_nouns and word.islower():
            continue
        for last in range(first + 1, min(first + _MOST_TOKENS, len(words)) + 1):
            end = words[last - 1]
            is_open = not end.isalnum() or (
                end in language.connectors or (end.islower() and language.is_function_word(end))
            )
            if not (is_open or _is_joined(text, spans[last - 1][1]) or near.isdisjoint(range(first, last))):
                # An article with a capital inside a sentence can only start a title.
                yield first, last, sum(merits[first:last]) + has_capital * language.is_function_word(word)


def _is_joined(text: str, at: int) -> bool:
    """Whether a hyphen there makes one word of two."""
    return 0 < at < len(text) - 1 and text[at] == "-" and text[at - 1].isalnum() and text[at + 1].isalnum()
