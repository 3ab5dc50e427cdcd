"""Entity-aware BLEU and chrF+ as sacrebleu metrics, for a list of names.

They override sacrebleu's private hooks for per-segment statistics, so setup.py bounds its version.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Signature
from sacrebleu.metrics.bleu import BLEUScore
from sacrebleu.metrics.chrf import CHRFScore

from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.metrics import weighting
from entaug.lib.evaluation.metrics.matching import Match, Matcher, ReferenceEntity, Sentence
from entaug.lib.evaluation.metrics.weighting import WEIGHT, Inside, weighted
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.matching.exact import NameFinder


class _Reference(NamedTuple):
    sentence: Sentence
    entities: list[ReferenceEntity]
    inside: Inside


class _Names:
    """What both metrics know of the entities."""

    def __init__(self, names: Iterable[str], weight: float, lang: str, lowercase: bool) -> None:
        if isinstance(names, str):
            raise EntaugError("`names` must be a list of names in the target language, not one string.")
        if not 1 <= weight < math.inf:
            raise EntaugError(f"`weight` must be 1 or more, not {weight}.")
        self.weight, self._language, self._lowercase = weight, language(lang or "en"), lowercase
        self._names = sorted({self.sentence(name).text for name in names} - {""})
        if not self._names:
            raise EntaugError("`names` is empty. Give the names as they are in the target language.")

    def __getstate__(self) -> dict[str, Any]:
        """The finder cannot be pickled, and sacrebleu's paired tests send a metric to other processes."""
        return {name: value for name, value in vars(self).items() if name != "_finder"}

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self._names, self._language)

    def sentence(self, text: str) -> Sentence:
        return Sentence(text.lower() if self._lowercase else text, self._language)

    def reference(self, text: str, cut: Any) -> _Reference:
        sentence = self.sentence(text)
        entities = [ReferenceEntity(*found) for found in self._finder.find(sentence.text)]
        return _Reference(sentence, entities, Inside(entities, sentence, cut))

    def match(self, reference: _Reference, output: Sentence) -> list[Match]:
        return Matcher(self._finder).match(reference.entities, reference.sentence, output)

    def sign(self, signature: Signature) -> Signature:
        signature._abbr |= {"weight": "w", "names": "n"}
        signature.update("weight", f"{self.weight:g}")
        signature.update("names", f"{self._language.code}-{fingerprint(self._names)[:8]}")
        return signature


class EntityBLEU(BLEU):
    """BLEU in which the n-grams of a correctly translated name count `weight` times.

    `names` are in the target language. Any other option is that of sacrebleu's BLEU.
    """

    def __init__(self, names: Iterable[str], *, weight: float = WEIGHT, **options: Any) -> None:
        self._names = _Names(names, weight, options.get("trg_lang", ""), options.get("lowercase", False))
        super().__init__(**options)

    def _preprocess_segment(self, sent: str) -> str:
        return sent  # Names are found in the raw text, so the next two methods tokenize.

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, Any]:
        plain = super()._extract_reference_info([BLEU._preprocess_segment(self, ref) for ref in refs])
        cut = partial(weighting.bleu_tokens, self)
        return plain | {"references": [self._names.reference(ref, cut) for ref in refs]}

    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[Any]:
        plain = super()._compute_segment_statistics(BLEU._preprocess_segment(self, hypothesis), ref_kwargs)
        output = self._names.sentence(hypothesis)
        offers = (
            weighting.bleu_inside(self, reference.inside, self._names.match(reference, output), output)
            for reference in ref_kwargs["references"]
        )
        return weighted(plain, max(offers, key=sum), self._names.weight)

    def _compute_score_from_stats(self, stats: list[Any]) -> BLEUScore:
        score = super()._compute_score_from_stats(stats)
        score.name = f"Entity-{score.name}"  # Paired tests tell metrics apart by name.
        return score

    def get_signature(self) -> Signature:
        return self._names.sign(super().get_signature())


class EntityCHRF(CHRF):
    """chrF+ in which the n-grams of a name count `weight` times, in recall and, if it is right, in precision.

    `names` are in the language `trg_lang`. Any other option is that of sacrebleu's CHRF.
    """

    def __init__(
        self, names: Iterable[str], *, weight: float = WEIGHT, trg_lang: str = "", **options: Any
    ) -> None:
        self._names = _Names(names, weight, trg_lang, options.get("lowercase", False))
        super().__init__(**{"word_order": 1, **options})

    def _extract_reference_info(self, refs: Sequence[str]) -> dict[str, Any]:
        cut = partial(weighting.chrf_words, self)
        found = [self._names.reference(ref, cut) for ref in refs]
        return {**super()._extract_reference_info(refs), "references": found}

    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[Any]:
        output, offers = self._names.sentence(hypothesis), []
        for ngrams, reference in zip(ref_kwargs["ref_ngrams"], ref_kwargs["references"], strict=True):
            plain = super()._compute_segment_statistics(hypothesis, {"ref_ngrams": [ngrams]})
            matches = self._names.match(reference, output)
            inside = weighting.chrf_inside(self, reference.entities, reference.inside, matches, output)
            offers.append(weighted(plain, inside, self._names.weight))
        return max(offers, key=self._compute_f_score)

    def _compute_score_from_stats(self, stats: list[Any]) -> CHRFScore:
        score = super()._compute_score_from_stats(stats)
        score.name = f"Entity-{score.name}"
        return score

    def get_signature(self) -> Signature:
        return self._names.sign(super().get_signature())
