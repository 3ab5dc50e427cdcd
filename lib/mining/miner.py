"""From the sampled pairs of some candidates to entries that await their tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa

from entaug.lib.formats.pharaoh import parse_links
from entaug.lib.forms import Form, forms_cell
from entaug.lib.languages.language import Language, Span
from entaug.lib.method.mentions import inflecting_side, places
from entaug.lib.mining.candidates import SAMPLE_PAIRS
from entaug.lib.mining.tagging import EVIDENCE, MAX_VOTES
from entaug.lib.mining.translations import AlignedPair, Translation, is_set_off, overlaps, translations_of
from entaug.lib.models.aligners import Aligner
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.marks import NAME_DOT
from entaug.lib.text.view import readable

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
_MAX_TOKENS = 150
# How often a word is in lower case for each time that it is a name by itself.
_COMMON_WORD, _ALSO_A_WORD = 1.0, 0.1
_LEAST_ALONE = 0.15
_DATELINE = 0.75  # The share of its sentences that a word in capitals opens.
# The sample only estimates how often a translation occurs. The whole corpus is counted later.
_BENEFIT_OF_DOUBT = 0.65


@dataclass
class Miner:
    languages: tuple[Language, Language]
    side: int  # The anchor.
    aligner: Aligner | None  # None reads the samples' own links.
    min_count: int
    dropped: Counter[str] = field(default_factory=Counter)

    def mine(self, samples: pa.Table) -> pa.Table:
        """The evidence for each entry that the candidates' samples bear out."""
        samples = samples.sort_by([("pair", "ascending"), ("name", "ascending")])
        pairs = self._aligned(samples)
        sample_of: dict[str, list[AlignedPair]] = defaultdict(list)
        for name, pair in rows_of(samples, "name", "pair"):
            sample_of[name] += [pairs[pair]] if pair in pairs else []
        seen, words = dict(rows_of(samples, "name", "seen")), _count_words(pairs.values())
        dotted = _with_dotted_names(() if self._other.cased else pairs.values())  # There a dot is a bullet.

        rows: list[tuple[object, ...]] = []
        for name, sample in sorted(sample_of.items()):
            in_lower_case = words[name.lower()] / (words[name] + 1) if name.istitle() else 0
            if in_lower_case > _COMMON_WORD:
                self.dropped["common_word"] += 1
            elif _is_dateline(name, sample):
                self.dropped["dateline"] += 1
            else:
                alone = [pair for pair in sample if _stands_alone(name, pair, self._anchor)]
                also_a_word = in_lower_case > _ALSO_A_WORD or name.isupper()
                for translation in self._translations(name, sample, alone, dotted[name], also_a_word):
                    if translation.share * seen[name] < _BENEFIT_OF_DOUBT * self.min_count:
                        self.dropped["too_few_mentions"] += 1
                    else:
                        rows += self._evidence(name, translation, alone)
        return table_of(rows, EVIDENCE)

    @property
    def _anchor(self) -> Language:
        return self.languages[self.side]

    @property
    def _other(self) -> Language:
        return self.languages[1 - self.side]

    def _translations(
        self,
        name: str,
        sample: list[AlignedPair],
        alone: list[AlignedPair],
        dotted: list[AlignedPair],
        also_a_word: bool,
    ) -> list[Translation]:
        """From the pairs in which the name stands alone, helped by those that have it in a dotted full name."""
        anchor, other = self._anchor, self._other
        # A person's name seldom stands alone, but the full names in other samples may show its spelling.
        full = (pair for pair in dotted if pair not in alone and is_set_off(name, pair, anchor, other))
        parts = list(islice(full, SAMPLE_PAIRS - len(alone)))
        least = min(2, self.min_count)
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
        self, name: str, translation: Translation, alone: list[AlignedPair]
    ) -> list[tuple[object, ...]]:
        """Sentences for the tagger. It would take a part of a longer name for no name, so those are left out."""
        pairs = ([pair for pair in translation.pairs if pair in alone] or alone)[: 2 * MAX_VOTES]
        base = _base_of(name, translation.text, pairs, self._anchor)
        # What a grammar can make need not be listed, and would be searched for anyway.
        made = self._other.forms(translation.text)
        step = -1 if self.side else 1
        source, target = (base, translation.text)[::step]
        seen = ([], [Form(form) for form in translation.forms if form not in made])[::step]
        forms = forms_cell(seen, source, target, inflecting_side(self.languages))
        sentences = ((pair.other, pair.anchor) if self.side else (pair.anchor, pair.other) for pair in pairs)
        return [(source, target, translation.certainty, *both, forms) for both in sentences]

    def _aligned(self, samples: pa.Table) -> dict[int, AlignedPair]:
        pairs: dict[int, AlignedPair] = {}
        for key, line, source, target, links in rows_of(samples, "pair", "line", "source", "target", "links"):
            if key in pairs:
                continue
            # The user's own links count the tokens as they are stored.
            texts = (readable(source), readable(target)) if self.aligner else (source, target)
            spans = [
                language.spans(text) if self.aligner else _between_spaces(text)
                for language, text in zip(self.languages, texts, strict=True)
            ]
            if self.aligner and max(map(len, spans)) > _MAX_TOKENS:
                continue
            pair = pairs[key] = AlignedPair(
                texts[self.side], texts[1 - self.side], spans[self.side], spans[1 - self.side]
            )
            if not self.aligner:
                given = parse_links(links, line + 1, *map(len, spans))
                pair.links = [(j, i) for i, j in given] if self.side else given
        if self.aligner:
            tokens = [
                (_tokens(p.anchor, p.anchor_spans), _tokens(p.other, p.other_spans)) for p in pairs.values()
            ]
            for pair, found in zip(pairs.values(), self.aligner(tokens), strict=True):
                pair.links = found
        return pairs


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


def _is_dateline(name: str, sample: list[AlignedPair]) -> bool:
    if not (name.isupper() and len(name) > 4):
        return False
    opens = re.compile(rf"{re.escape(name)} ?[-–—:/,(]").match
    return sum(bool(opens(pair.anchor)) for pair in sample) >= _DATELINE * len(sample)


def _stands_alone(name: str, pair: AlignedPair, language: Language) -> bool:
    """Only there do the links give the name's own translation, and not a longer name's."""
    return any(not language.longer_name(pair.anchor, *span) for span in places(name, pair.anchor, language))


def _with_dotted_names(pairs: Iterable[AlignedPair]) -> defaultdict[str, list[AlignedPair]]:
    """By each word of the anchor side, the pairs whose other side has a name such as 蒂姆·库克."""
    found = defaultdict(list)
    for pair in pairs:
        if NAME_DOT.search(pair.other):
            for word in set(_tokens(pair.anchor, pair.anchor_spans)):
                found[word].append(pair)
    return found


def _tokens(text: str, spans: list[Span]) -> list[str]:
    return [text[start:end] for start, end in spans]


def _between_spaces(text: str) -> list[Span]:
    """Less the punctuation that raw text leaves at a token's ends."""
    return [
        token.span(1) if token[1] else token.span()
        for token in re.finditer(r"(?:[^\w\s]*(\w(?:\S*\w)?))?\S*(?<=\S)", text)
        if token[0]
    ]


def _count_words(pairs: Iterable[AlignedPair]) -> Counter[str]:
    """Each word in lower case, and each capitalized one that neither opens a sentence nor has another
    beside it: there the capital says that this word alone is a name."""
    counts: Counter[str] = Counter()
    for pair in pairs:
        words = ["", *_tokens(pair.anchor, pair.anchor_spans), ""]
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
