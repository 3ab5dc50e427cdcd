"""From the sampled pairs of some candidates to entries that await their tags."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from entaug.lib.forms import Form, forms_cell
from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import inflecting_side, places
from entaug.lib.mining.features import Features, commonest, features, written
from entaug.lib.mining.pairs import SampledPair, aligned, with_given_links
from entaug.lib.mining.proposals import Floats, Readings, SampledName, propose
from entaug.lib.mining.score import THRESHOLD, certainty
from entaug.lib.mining.tagging import EVIDENCE, MAX_VOTES
from entaug.lib.models.aligners import Aligner
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.access_keys import unmarked
from entaug.lib.text.view import readable

PAIRS_PER_ALIGNMENT = 25_000


class ProposedEntry(NamedTuple):
    candidate: SampledName
    text: str
    pairs: int  # A bit for each pair of the sample that has it.
    forms: list[str]  # As each of those writes it.


@dataclass(frozen=True)
class Miner:
    languages: tuple[Language, Language]
    side: int  # The anchor.
    aligner: Aligner | None  # None reads the samples' own links.

    def mine(self, samples: pa.Table) -> pa.Table:
        """The evidence for each entry that the candidates' samples bear out."""
        rows = []
        for proposals, known in self.proposals(samples):
            found = chosen(proposals, certainty(known))
            rows += [row for one, chance in found for row in self._evidence(one, chance)]
            del proposals, known  # Or they would last while the next candidates are aligned.
        return table_of(rows, EVIDENCE)

    def proposals(self, samples: pa.Table) -> Iterator[tuple[list[ProposedEntry], Features]]:
        """For as many candidates at a time as an aligner can hold the pairs of."""
        candidates = self._candidates(samples)
        every = list(dict.fromkeys(pair for one in candidates for pair in one.sample))
        count = math.ceil(len(every) / PAIRS_PER_ALIGNMENT)
        for at in range(count):
            some = candidates[len(candidates) * at // count : len(candidates) * (at + 1) // count]
            yield from self._proposed(some)

    def _proposed(self, candidates: list[SampledName]) -> list[tuple[list[ProposedEntry], Features]]:
        """A call of its own, since its arrays are the job's largest and must not outlast it."""
        pairs = list(dict.fromkeys(pair for one in candidates for pair in one.sample))
        alignment = aligned(pairs, self.aligner, self._anchor, self._other)
        readings = Readings(candidates, pairs, alignment, self._anchor, self._other)
        found = propose(readings)
        if not len(found.candidate):
            return []
        forms = written(readings, found)
        texts, alike = zip(*commonest(found, forms), strict=True)
        ends = np.cumsum(found.support).tolist()
        columns = found.candidate.tolist(), texts, found.pairs.tolist(), [0, *ends], ends
        proposals = [
            ProposedEntry(candidates[owner], text, bits, forms[start:end])
            for owner, text, bits, start, end in zip(*columns, strict=False)
        ]
        return [(proposals, features(readings, found, list(texts), np.array(alike)))]

    @property
    def _anchor(self) -> Language:
        return self.languages[self.side]

    @property
    def _other(self) -> Language:
        return self.languages[1 - self.side]

    def _candidates(self, samples: pa.Table) -> list[SampledName]:
        """In the corpus's order, in which neighbours share the most pairs."""
        pairs: dict[int, SampledPair] = {}
        langs = self.languages[0].code, self.languages[1].code
        found: dict[str, tuple[int, SampledName]] = {}
        rows = samples.sort_by([("pair", "ascending"), ("name", "ascending")])
        for name, key, line, seen, *sides, links in rows_of(rows, *samples.column_names[1:]):
            if key not in pairs:
                texts = unmarked(readable(sides[0]), readable(sides[1]), langs)
                pairs[key] = (
                    SampledPair(texts[self.side], texts[1 - self.side])
                    if self.aligner
                    else with_given_links(sides[0], sides[1], links, line, self.side)
                )
            if name not in found:
                found[name] = line, SampledName(name, seen, [])
            found[name][1].sample.append(pairs[key])
        return [one for _, one in sorted(found.values(), key=lambda one: (one[0], one[1].name))]

    def _evidence(self, found: ProposedEntry, chance: float) -> list[tuple[object, ...]]:
        """The entry in its base form, with some of its sentences for the tagger."""
        (name, seen, sample), anchor, other = found.candidate, self._anchor, self._other
        pairs = [pair for at, pair in enumerate(sample) if found.pairs >> at & 1]
        text, forms = _base_form(name, found, pairs, anchor, other) if other.inflects else (found.text, set())
        if not text:  # An adjective is how these pairs have the name, and no translation of it.
            return []
        # What a grammar can make need not be listed, and would be searched for anyway.
        listed = [Form(form) for form in sorted(forms - {text, *other.forms(text)})]
        step = -1 if self.side else 1
        source, target = (_base_of(name, text, pairs, anchor), text)[::step]
        cell = forms_cell(([], listed)[::step], source, target, inflecting_side(self.languages))
        return [(source, target, chance, pair.anchor, cell, seen) for pair in pairs[:MAX_VOTES]]


def chosen(proposals: Sequence[ProposedEntry], chances: Floats) -> Iterator[tuple[ProposedEntry, float]]:
    """Those above the threshold. A candidate has a second translation only for pairs that lack its first."""
    taken: dict[str, int] = defaultdict(int)
    for at in sorted(np.flatnonzero(chances >= THRESHOLD).tolist(), key=lambda at: -chances[at]):
        one = proposals[at]
        if 2 * (one.pairs & taken[one.candidate.name]).bit_count() < one.pairs.bit_count():
            taken[one.candidate.name] |= one.pairs
            yield one, float(chances[at])


def _base_form(
    name: str, found: ProposedEntry, pairs: list[SampledPair], anchor: Language, other: Language
) -> tuple[str, set[str]]:
    """Of the translation, and those of its forms that the pairs have."""
    seen: Counter[tuple[str, str]] = Counter()
    for pair, form in zip(pairs, found.forms, strict=True):
        start, first = pair.other.index(form), pair.anchor.find(name)
        role = anchor.role(pair.anchor, first, first + len(name)) if first >= 0 else ""
        seen[form, other.use(pair.other, start, start + len(form), role)] += 1
    return other.base_form(seen, name)


def _base_of(name: str, translation: str, pairs: list[SampledPair], language: Language) -> str:
    """Where both sides inflect, a candidate is itself only one form of a name."""
    if not (language.inflects and language.knows_grammar):
        return name
    seen = Counter(
        (name, language.use(pair.anchor, *span, ""))
        for pair in pairs
        for span in places(name, pair.anchor, language)
    )
    return language.base_form(seen, translation)[0] or name
