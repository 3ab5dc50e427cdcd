"""From the sampled pairs of some candidates to entries that await their tags."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from entaug.lib.forms import Form, forms_cell
from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import NameFinder, inflecting_side, places
from entaug.lib.mining.candidates import SAMPLE_PAIRS
from entaug.lib.mining.certainty import SURE, Counts, Signs, of_translation
from entaug.lib.mining.edges import to_its_edges
from entaug.lib.mining.pairs import AlignedPair, align, with_given_links
from entaug.lib.mining.sounds import SAME, alike, covers_a_part, has_more
from entaug.lib.mining.tagging import EVIDENCE, MAX_VOTES
from entaug.lib.mining.translations import (
    Translation,
    is_set_off,
    overlaps,
    translation_by_sound,
    translations_of,
)
from entaug.lib.models.aligners import Aligner
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.marks import NAME_DOT
from entaug.lib.text.view import folded, readable

SAMPLES = pa.schema(
    [
        ("group", pa.int64()),
        ("name", pa.string()),
        ("pair", pa.int64()),
        ("line", pa.int64()),
        ("seen", pa.int64()),
        ("source", pa.string()),
        ("target", pa.string()),
        ("links", pa.string()),  # The user's own, if any.
    ]
)
PAIRS_PER_ALIGNMENT, _LEAST_TO_LEARN_FROM = 25_000, 12_000
_FEW_PAIRS, _SHORT_FRAME = 5000, 15
_NAMES_AND_NUMBERS = re.compile(r"[A-Z0-9][\w.-]* ?")
# How often a word is in lower case for each time that it is a name by itself.
_COMMON_WORD, _ALSO_A_WORD = 1.0, 0.1
_LEAST_ALONE = 0.15
_DATELINE = 0.75  # The share of its sentences that a word in capitals opens.
# The sample only estimates how often a translation occurs. The whole corpus is counted later.
_BENEFIT_OF_DOUBT = 0.65


class _Candidate(NamedTuple):
    name: str
    seen: int
    sample: list[AlignedPair]
    alone: list[AlignedPair]  # Those of the sample in which it is no part of a longer name.
    also_a_word: bool


@dataclass
class Miner:
    languages: tuple[Language, Language]
    side: int  # The anchor.
    aligner: Aligner | None  # None reads the samples' own links.
    counts: Counts
    dropped: Counter[str] = field(default_factory=Counter)

    def mine(self, samples: pa.Table) -> pa.Table:
        """The evidence for each entry that the candidates' samples bear out."""
        samples = samples.sort_by([("pair", "ascending"), ("name", "ascending")])
        pairs = self._pairs(samples)
        some = list(
            islice(pairs.values(), PAIRS_PER_ALIGNMENT)
        )  # In the order of their hashes, so at random.
        found: list[tuple[_Candidate, Translation]] = []
        unsure = []
        for one in self._candidates(samples, pairs, some):
            # The user's own links are final.
            by_sound = self.aligner and translation_by_sound(one.name, one.alone, self._anchor, self._other)
            if by_sound and _may_be_name(by_sound.text, self._other, one.also_a_word):
                found.append((one, by_sound))
            else:
                unsure.append(one)
        for batch, aligned in self._aligned(unsure, some):
            dotted = _with_dotted_names(() if self._other.cased else aligned)  # There a dot is a bullet.
            found += [(one, own) for one in batch for own in self._translations(one, dotted[one.name])]
        found = [(one, to_its_edges(one.name, own, self._anchor, self._other)) for one, own in found]
        found = [one for one in found if self._is_kept(*one)]
        shares = both_ways([(one.name, own) for one, own in found], some, self._other)
        rows = (self._evidence(*one, share) for one, share in zip(found, shares, strict=True))
        return table_of([row for own in rows for row in own], EVIDENCE)

    def _pairs(self, samples: pa.Table) -> dict[int, AlignedPair]:
        pairs: dict[int, AlignedPair] = {}
        for key, line, source, target, links in rows_of(samples, "pair", "line", "source", "target", "links"):
            if key not in pairs:
                pairs[key] = (
                    AlignedPair(
                        readable(target if self.side else source), readable(source if self.side else target)
                    )
                    if self.aligner
                    else with_given_links(source, target, links, line, self.side)
                )
        return pairs

    def _candidates(
        self, samples: pa.Table, pairs: dict[int, AlignedPair], some: list[AlignedPair]
    ) -> Iterator[_Candidate]:
        sample_of: dict[str, list[AlignedPair]] = defaultdict(list)
        for name, pair in rows_of(samples, "name", "pair"):
            sample_of[name].append(pairs[pair])
        seen, words = dict(rows_of(samples, "name", "seen")), _count_words(some, self._anchor)
        for name, sample in sorted(sample_of.items()):
            in_lower_case = words[name.lower()] / (words[name] + 1) if name.istitle() else 0
            # A small corpus may be all templates, and has nothing better.
            varied = without_copies(sample) if len(pairs) > _FEW_PAIRS else sample
            if len(varied) < min(self.counts.enough, len(sample) / 2):
                self.dropped["too_few_mentions"] += 1
            elif in_lower_case > _COMMON_WORD:
                self.dropped["common_word"] += 1
            elif _is_dateline(name, sample):
                self.dropped["dateline"] += 1
            else:
                sample = varied
                alone = [pair for pair in sample if _stands_alone(name, pair, self._anchor)]
                yield _Candidate(
                    name, seen[name], sample, alone, in_lower_case > _ALSO_A_WORD or name.isupper()
                )

    def _aligned(
        self, candidates: list[_Candidate], others: list[AlignedPair]
    ) -> Iterator[tuple[list[_Candidate], list[AlignedPair]]]:
        """Batches of candidates, each with its aligned pairs. An aligner learns from others if those are few."""
        needed = [self._to_align(one) for one in candidates]
        count = math.ceil(len({pair for own in needed for pair in own}) / PAIRS_PER_ALIGNMENT) or 1
        for at in range(count):
            pairs = dict.fromkeys(pair for own in needed[at::count] for pair in own)
            if pairs:
                spare = (pair for pair in others if pair not in pairs)
                pairs |= dict.fromkeys(list(islice(spare, max(_LEAST_TO_LEARN_FROM - len(pairs), 0))))
            if self.aligner and pairs:
                align(list(pairs), self.aligner, self._anchor, self._other)
            yield candidates[at::count], list(pairs)

    def _to_align(self, one: _Candidate) -> list[AlignedPair]:
        return one.sample if len(one.alone) >= min(2, self.counts.least) or not self._other.cased else []

    def _is_kept(self, one: _Candidate, translation: Translation) -> bool:
        if translation.share * one.seen < _BENEFIT_OF_DOUBT * self.counts.least:
            self.dropped["too_few_mentions"] += 1
        elif is_a_loan(one.name, translation.text, self._other, one.also_a_word or _is_explained(one)):
            self.dropped["common_word"] += 1
        elif covers_a_part(one.name, translation.text, self._anchor, self._other) or _goes_on(
            one.name, translation, self._anchor
        ):
            self.dropped["not_a_whole_name"] += 1
        else:
            return True
        return False

    @property
    def _anchor(self) -> Language:
        return self.languages[self.side]

    @property
    def _other(self) -> Language:
        return self.languages[1 - self.side]

    def _translations(self, candidate: _Candidate, dotted: list[AlignedPair]) -> list[Translation]:
        """From the pairs in which the name stands alone, helped by those that have it in a dotted full name."""
        anchor, other = self._anchor, self._other
        name, _, sample, alone, also_a_word = candidate
        # A person's name seldom stands alone, but the full names in other samples may show its spelling.
        full = (pair for pair in dotted if pair not in alone and is_set_off(name, pair, anchor, other))
        parts = list(islice(full, SAMPLE_PAIRS - len(alone)))
        least = min(2, self.counts.least)
        if len(alone) < max(1, least - len(parts), _LEAST_ALONE * len(sample)):
            self.dropped["not_a_whole_name"] += 1
            return []
        found = translations_of(name, alone, anchor, other) if len(alone) >= least else []
        if parts:
            found += _further(name, found, translations_of(name, alone + parts, anchor, other), alone)
        translations = [one for one in found if _may_be_name(one.text, other, also_a_word)]
        self.dropped["no_steady_translation"] += not translations
        return translations

    def _evidence(
        self, candidate: _Candidate, translation: Translation, both_ways: float
    ) -> list[tuple[object, ...]]:
        """Sentences for the tagger. It would take a part of a longer name for no name, so those are left out."""
        name, alone, support = candidate.name, candidate.alone, len(translation.pairs)
        sound = alike(name, translation.text, self._other)
        signs = Signs(
            sound,
            support,
            round(support / translation.share),
            both_ways,
            name.isupper(),
            has_more(name, translation.text, self._anchor, self._other),
        )
        certainty = of_translation(signs)
        if certainty < SURE and translation.share * candidate.seen < _BENEFIT_OF_DOUBT * self.counts.enough:
            self.dropped["rare_and_unsure"] += 1
            return []
        pairs = ([pair for pair in translation.pairs if pair in alone] or alone)[: 2 * MAX_VOTES]
        base = _base_of(name, translation.text, pairs, self._anchor)
        # What a grammar can make need not be listed, and would be searched for anyway.
        made = self._other.forms(translation.text)
        step = -1 if self.side else 1
        source, target = (base, translation.text)[::step]
        seen = ([], [Form(form) for form in translation.forms if form not in made])[::step]
        forms = forms_cell(seen, source, target, inflecting_side(self.languages))
        sentences = ((pair.other, pair.anchor) if self.side else (pair.anchor, pair.other) for pair in pairs)
        return [(source, target, certainty, *both, forms, candidate.seen) for both in sentences]


def is_a_loan(name: str, translation: str, other: Language, also_a_word: bool = False) -> bool:
    """A common noun that translators spell out, with a capital: Ikebana."""
    if not other.lends_its_nouns or other.tag_of_name(translation):
        return False
    is_spelt_out = alike(name, translation, other) >= SAME and not translation.isascii()
    return is_spelt_out and (other.is_common_noun(translation) or (also_a_word and not name.isupper()))


def _is_explained(one: _Candidate) -> bool:
    """Translators explain a word that they borrow, and seldom a name: Sanmi (Third Rank)."""
    notes = (pair.anchor.partition(one.name)[2].lstrip("\"'” ")[:2] for pair in one.alone)
    return (
        sum(note[:1] == "(" and note[1:].isascii() and note[1:].isalpha() for note in notes)
        > len(one.alone) / 3
    )


def both_ways(found: list[tuple[str, Translation]], pairs: list[AlignedPair], other: Language) -> list[float]:
    """For each entry: where its translation stands in other names' pairs, how often one of its names does too.

    "Kingdom" is in each pair that has UK, but also in many that lack it.
    """
    names: dict[str, list[str]] = defaultdict(list)
    own: dict[str, set[AlignedPair]] = defaultdict(set)
    for name, translation in found:
        names[translation.text].append(name)
        own[translation.text].update(translation.pairs)
    finder, seen, met = NameFinder(names, other, {}), Counter[str](), Counter[str]()
    texts = [folded(pair.other) for pair in pairs]
    for at, matches in finder.matches_in_views(texts).items():
        for text in {text for text, _, _ in finder.find_in_view(texts[at], matches)}:
            if pairs[at] not in own[text]:
                seen[text] += 1
                met[text] += any(name[: max(4, len(name) - 2)] in pairs[at].anchor for name in names[text])
    return [(met[one.text] + 2) / (seen[one.text] + 2) for _, one in found]


def _base_of(name: str, translation: str, pairs: list[AlignedPair], language: Language) -> str:
    """Where both sides inflect, a candidate is itself only one form of a name."""
    if not (language.inflects and language.knows_grammar):
        return name
    seen = Counter(
        (name, language.use(pair.anchor, *span, ""))
        for pair in pairs
        for span in places(name, pair.anchor, language)
    )
    return language.base_form(seen, translation)[0] or name


def _further(
    name: str, own: list[Translation], with_parts: list[Translation], alone: list[AlignedPair]
) -> list[Translation]:
    """What full names add to a name's own translations. They never outvote those.

    Where the name alone is something else, as Jordan is a country, its sentences would give a wrong tag.
    """
    is_translated = any(known.text != name for known in own)
    return [
        new
        for new in with_parts
        if not overlaps(new.text, own) and (not is_translated or any(pair in alone for pair in new.pairs))
    ]


def _goes_on(name: str, translation: Translation, language: Language) -> bool:
    """A foreign name may go on in lower case, and then does so on both sides: Česká spořitelna."""
    follows = re.compile(rf"{re.escape(name)} (\w{{3,}})").search
    words = Counter(
        found[1]
        for pair in translation.pairs
        if (found := follows(pair.anchor)) and found[1][:4] in pair.other
    )
    count = max((n for word, n in words.items() if not language.is_function_word(word)), default=0)
    return count >= max(3, 0.7 * len(translation.pairs))


def without_copies(sample: list[AlignedPair]) -> list[AlignedPair]:
    """Sentences that differ only in their names and numbers say one thing. Short ones are alike by chance."""
    frames = (_NAMES_AND_NUMBERS.sub("", pair.anchor) for pair in sample)
    keys = (frame if len(frame) > _SHORT_FRAME else at for at, frame in enumerate(frames))
    return list(dict(zip(keys, sample, strict=True)).values())


def _is_dateline(name: str, sample: list[AlignedPair]) -> bool:
    if not (name.isupper() and len(name) > 4):
        return False
    opens = re.compile(rf"{re.escape(name)} ?[-–—:/,(]").match
    return sum(bool(opens(pair.anchor)) for pair in sample) >= _DATELINE * len(sample)


def _stands_alone(name: str, pair: AlignedPair, language: Language) -> bool:
    """Only there do the links give the name's own translation, and not a longer name's."""
    start = pair.anchor.find(name)
    span = start, start + len(name)
    if start >= 0 and language.is_whole(pair.anchor, *span) and not language.longer_name(pair.anchor, *span):
        return True  # As most do, which spares the full search.
    return any(not language.longer_name(pair.anchor, *span) for span in places(name, pair.anchor, language))


def _with_dotted_names(pairs: Iterable[AlignedPair]) -> defaultdict[str, list[AlignedPair]]:
    """By each word of the anchor side, the pairs whose other side has a name such as 蒂姆·库克."""
    found = defaultdict(list)
    for pair in pairs:
        if NAME_DOT.search(pair.other):
            for word in {pair.anchor[start:end] for start, end in pair.anchor_spans}:
                found[word].append(pair)
    return found


def _count_words(pairs: Iterable[AlignedPair], language: Language) -> Counter[str]:
    """Each word in lower case, and each capitalized one that neither opens a sentence nor has another
    beside it: there the capital says that this word alone is a name."""
    counts: Counter[str] = Counter()
    for pair in pairs:
        words = ["", *language.words(pair.anchor), ""]
        counts.update(
            word
            for before, word, after in zip(words[1:], words[2:], words[3:], strict=False)
            if word.islower() or not (before[:1].isupper() or after[:1].isupper())
        )
    return counts


def _may_be_name(text: str, language: Language, also_a_word: bool) -> bool:
    if "\t" in text or len(text) < 2 or (language.cased and text.split()[0].islower()):
        return False
    # A common noun on both sides is no name, whatever its capital: 委员会 and Commission, 募股 and IPO.
    return not (language.is_described(text) or (also_a_word and language.is_common_noun(text)))
