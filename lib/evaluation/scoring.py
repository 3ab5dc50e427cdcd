"""Every metric for some systems: statistics for each segment, then scores from their sums."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from entaug.lib.evaluation.caseless import in_lower_case, lowered
from entaug.lib.evaluation.metrics import bootstrap, weighting
from entaug.lib.evaluation.metrics.bootstrap import Array
from entaug.lib.evaluation.metrics.learned import Learned
from entaug.lib.evaluation.metrics.matching import Match, Matcher, ReferenceEntity, Sentence
from entaug.lib.evaluation.metrics.nist import ORDER, nist, nist_statistics
from entaug.lib.evaluation.metrics.overlap import window_overlap
from entaug.lib.evaluation.metrics.ter import ENTITY_COST, term
from entaug.lib.evaluation.metrics.weighting import WEIGHT, Inside, weighted
from entaug.lib.evaluation.testset import TestSet
from entaug.lib.matching.exact import NameFinder

_BLEU, _CHRF, _CHRF_PLUS = BLEU(), CHRF(), CHRF(word_order=1)  # For scores from sums, in any language.


class Metric(NamedTuple):
    label: str
    score: Callable[[list], float]  # From the sums of its statistics.
    lower_is_better: bool = False


def _bleu(sums: list[int]) -> float:
    return min(100.0, _BLEU._compute_score_from_stats(sums).score)  # Its logarithms may end just above.


def _mean(sums: list[float]) -> float:
    return sums[0] / sums[1] if sums[1] else math.nan


# In the order of the paper's Table 4.
METRICS = {
    "bleu": Metric("BLEU", _bleu),
    "chrf": Metric("chrF", _CHRF._compute_f_score),
    "chrf_plus": Metric("chrF+", _CHRF_PLUS._compute_f_score),
    "nist": Metric("NIST", nist),
    "comet": Metric("COMET", _mean),
    "bleurt": Metric("BLEURT", _mean),
    "accuracy": Metric("Entity accuracy", _mean),
    "window_overlap_2": Metric("Window overlap 2", _mean),
    "window_overlap_3": Metric("Window overlap 3", _mean),
    "entity_segment_overlap_2": Metric("Overlap 2, segments with entities", _mean),
    "entity_segment_overlap_3": Metric("Overlap 3, segments with entities", _mean),
    "one_minus_term": Metric("1-TERm", _mean),
    "entity_bleu": Metric("Entity-aware BLEU", _bleu),
    "entity_chrf": Metric("Entity-aware chrF+", _CHRF_PLUS._compute_f_score),
    "inserted": Metric("Names wrongly inserted", lambda sums: round(sums[0]), lower_is_better=True),
}


@dataclass
class System:
    name: str
    outputs: list[str]
    hits: list[list[bool]] = field(default_factory=list)  # For each entity of each reference.
    inserted: list[tuple[int, ReferenceEntity]] = field(default_factory=list)  # With its segment.
    forbidden: list[tuple[int, str]] = field(default_factory=list)  # Each word, with its segment.
    scores: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    p_values: dict[str, float] = field(default_factory=dict)  # Against the first system.
    resampled: dict[str, Array] = field(default_factory=dict)  # Its scores in samples that all systems share.


class Grader:
    def __init__(
        self,
        test: TestSet,
        lemma: Callable[[str], str] | None = None,
        learned: Mapping[str, Learned] | None = None,
        ignore_case: bool = False,
    ) -> None:
        self._cased, self._lemma, self._learned = test, lemma, learned or {}
        self._test = in_lower_case(test) if ignore_case else test
        self._seen: Callable[[str], str] = partial(lowered, test.language) if ignore_case else str
        self._case = "lc" if ignore_case else "mixed"
        self._bleu = BLEU(tokenize=test.language.bleu_tokenizer)
        names = test.lexicon.names if test.lexicon else None
        if test.lexicon and ignore_case:
            names = NameFinder(map(self._seen, test.lexicon.translations), test.language)
        self._matcher = Matcher(names, lemma)

    def score(self, outputs: Mapping[str, list[str]], seed: int = 1) -> list[System]:
        systems = [
            System(name, lines, forbidden=self._cased.forbidden_in(lines)) for name, lines in outputs.items()
        ]
        statistics = self._statistics(systems)
        keys = [(at, name) for at in range(len(systems)) for name in METRICS if name in statistics[at]]
        resampled = bootstrap.resampled_sums([statistics[at][name] for at, name in keys], seed)
        for (at, name), sums in zip(keys, resampled, strict=True):
            system, score = systems[at], METRICS[name].score
            system.scores[name] = score(statistics[at][name].sum(axis=0).tolist())
            scores = system.resampled[name] = np.array([score(row) for row in sums.tolist()], np.float64)
            system.intervals[name] = bootstrap.interval(scores)
            if at:
                difference = system.scores[name] - systems[0].scores[name]
                system.p_values[name] = bootstrap.p_value(difference, scores - systems[0].resampled[name])
        return systems

    def _statistics(self, systems: Sequence[System]) -> list[dict[str, Array]]:
        test, tokens = self._test, partial(weighting.bleu_tokens, self._bleu)
        flat: list[dict[str, array[float]]] = [defaultdict(lambda: array("d")) for _ in systems]
        for line in range(len(test.references)):
            segment = _Segment(test, line, self._bleu, self._matcher)
            for system, own in zip(systems, flat, strict=True):
                rows = segment.measure(system, self._seen(system.outputs[line])) | self._insertions(
                    system, line
                )
                for name, row in rows.items():
                    own[name].extend(row)
        size = len(test.references)
        statistics = [{name: np.array(rows).reshape(size, -1) for name, rows in own.items()} for own in flat]
        for system, matrices in zip(systems, statistics, strict=True):
            matrices["nist"] = nist_statistics(
                map(tokens, map(self._seen, system.outputs)), map(tokens, test.references)
            )
            for name, model in self._learned.items():
                scores = model(test.sources or [], system.outputs, self._cased.references)
                matrices[name] = np.column_stack([scores, np.ones(size)])
        return statistics

    def _insertions(self, system: System, line: int) -> dict[str, Sequence[float]]:
        """Always with capitals, since only those tell a name from a word."""
        test = self._cased
        if not test.lexicon:
            return {}
        references = " | ".join(own[line] for own in (test.references, *test.further))
        reference, output = (Sentence(text, test.language) for text in (references, system.outputs[line]))
        inserted = test.lexicon.insertions(test.source(line), reference, output)
        system.inserted += [(line, entity) for entity in inserted]
        return {"inserted": (len(inserted),)}

    def signatures(self) -> dict[str, str]:
        """Scores compare only where these are equal."""
        found = {}
        for name, metric in (("bleu", self._bleu), ("chrf", _CHRF), ("chrf_plus", _CHRF_PLUS)):
            metric.num_refs = 1 + len(self._test.further)
            found[name] = str(metric.get_signature()).replace("case:mixed", f"case:{self._case}")
        entities = f"entities:{self._test.origin}"
        lemmas = "yes" if self._lemma else "no"
        # The entity-aware metrics read the first reference alone.
        alone = {name: re.sub(r"nrefs:\d+", "nrefs:1", signature) for name, signature in found.items()}
        return found | {
            "nist": f"nrefs:1|case:{self._case}|tok:{self._bleu.tokenizer_signature}|order:{ORDER}",
            "entity_metrics": f"{entities}|tok:{self._test.language.segmenter}|lemmas:{lemmas}|cost:{ENTITY_COST}"
            + "|case:lc" * (self._case == "lc"),
            "entity_bleu": f"weight:{WEIGHT}|{entities}|{alone['bleu']}",
            "entity_chrf": f"weight:{WEIGHT}|{entities}|{alone['chrf_plus']}",
        }


class _Segment:
    """One reference, prepared once for all the systems."""

    def __init__(self, test: TestSet, line: int, bleu: BLEU, matcher: Matcher) -> None:
        self._test, self._line, self._matcher = test, line, matcher
        self._reference = Sentence(test.references[line], test.language)
        self._ngrams = NgramReference(
            bleu, self._reference, test.entities[line], [own[line] for own in test.further]
        )

    def measure(self, system: System, text: str) -> dict[str, Sequence[float]]:
        test, line, reference = self._test, self._line, self._reference
        entities, output = test.entities[line], Sentence(text, test.language)
        matches = self._matcher.match(entities, reference, output)
        system.hits.append([match.place is not None for match in matches])
        rows = self._ngrams.measure(matches, output)
        rows["accuracy"] = 100 * sum(system.hits[-1]), len(entities)
        for size in (2, 3):
            overlap = 100 * window_overlap(entities, matches, reference, output, size)
            rows[f"window_overlap_{size}"] = overlap, 1  # Over all segments, as WMT21 divides.
            rows[f"entity_segment_overlap_{size}"] = overlap, bool(entities)
        rows["one_minus_term"] = 100 * (1 - term(entities, reference, output)), 1
        return rows


class NgramReference:
    """BLEU and chrF, plain and entity-aware, from one count of the n-grams."""

    def __init__(
        self,
        bleu: BLEU,
        reference: Sentence,
        entities: Sequence[ReferenceEntity],
        further: Sequence[str] = (),
    ) -> None:
        self._bleu, self._entities = bleu, entities
        self._all = [reference.given, *further] if further else []
        self._tokens = bleu._extract_reference_info([bleu._preprocess_segment(reference.given)])
        self._characters = _CHRF_PLUS._extract_reference_info([reference.given])
        self._tokens_inside = Inside(entities, reference, partial(weighting.bleu_tokens, bleu))
        self._words_inside = Inside(entities, reference, partial(weighting.chrf_words, _CHRF_PLUS))

    def measure(self, matches: Sequence[Match], output: Sentence) -> dict[str, Sequence[float]]:
        bleu = self._bleu._compute_segment_statistics(
            self._bleu._preprocess_segment(output.given), self._tokens
        )
        chrf = _CHRF_PLUS._compute_segment_statistics(output.given, self._characters)
        in_bleu = weighting.bleu_inside(self._bleu, self._tokens_inside, matches, output)
        in_chrf = weighting.chrf_inside(_CHRF_PLUS, self._entities, self._words_inside, matches, output)
        plain = {"bleu": bleu, "chrf": chrf[: 3 * _CHRF.order], "chrf_plus": chrf}
        for name, metric in (
            (("bleu", self._bleu), ("chrf", _CHRF), ("chrf_plus", _CHRF_PLUS)) if self._all else ()
        ):
            (plain[name],) = metric._extract_corpus_statistics([output.given], [[one] for one in self._all])
        return {
            **plain,
            "entity_bleu": weighted(bleu, in_bleu, WEIGHT),
            "entity_chrf": weighted(chrf, in_chrf, WEIGHT),
        }
