"""Repairing the translation of a document: re-ranking, post-editing, or one after the other."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from entaug.lib.coref.analysis.analyser import Analyser, Analysis, Text
from entaug.lib.coref.chains.resolver import resolve
from entaug.lib.coref.files.annotations import Annotation
from entaug.lib.coref.files.nbest import Hypothesis
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.repair.edits import MIN_PROBABILITY, Correction, Weights
from entaug.lib.coref.repair.postedit import post_edit
from entaug.lib.coref.repair.rerank import MODEL_WEIGHT, rerank
from entaug.lib.errors import EntaugError

METHODS = ("edit", "rerank", "both")
_EQUAL = Weights()


class Method(NamedTuple):
    name: str = "edit"
    weights: Weights = _EQUAL
    model_weight: float = MODEL_WEIGHT
    min_probability: float = MIN_PROBABILITY
    nouns: bool = False

    @staticmethod
    def checked(
        name: str = "edit",
        weights: str | Sequence[float] = _EQUAL,
        model_weight: float = MODEL_WEIGHT,
        min_probability: float = MIN_PROBABILITY,
        nouns: bool = False,
    ) -> "Method":
        if name not in METHODS:
            raise EntaugError(f"The method must be edit, rerank or both, not {name!r}.")
        try:
            values = [float(value) for value in (weights.split(",") if isinstance(weights, str) else weights)]
        except (ValueError, TypeError):
            values = []
        if len(values) != 3 or min(values) < 0 or not abs(sum(values) - 1) <= 0.011:
            raise EntaugError(
                f"--weights must be three numbers that sum to 1, such as 0.3,0.4,0.3, not {weights}."
            )
        if not 0 <= model_weight < math.inf:
            raise EntaugError(f"--model-weight must be 0 or more, not {model_weight}.")
        if not 0 <= min_probability <= 1:
            raise EntaugError(f"--min-probability must be from 0 to 1, not {min_probability}.")
        shares = Weights(*(value / sum(values) for value in values))
        return Method(name, shares, model_weight, min_probability, nouns)


class Draft(NamedTuple):
    id: str
    source: Sequence[str]
    nbest: Sequence[Sequence[Hypothesis]]  # For each sentence, the best first.
    lines: Sequence[int]  # Each sentence's number for the user, from 0.
    chains: Annotation | None = None


class Repaired(NamedTuple):
    translation: list[str]
    edits: list[
        dict[str, Any]
    ]  # Those of re-ranking first: the others' offsets are in the sentence that it chose.


def repair(drafts: Sequence[Draft], analyser: Analyser, method: Method) -> Iterator[Repaired]:
    texts = (Text(d.id, d.source, [[own[0].text for own in d.nbest]], d.chains) for d in drafts)
    for draft, analysis in zip(drafts, analyser(texts), strict=True):
        others = iter(analyser.english([other.text for own in draft.nbest for other in own[1:]]))
        hypotheses = [
            [first, *(first.with_target(next(others)) for _ in own[1:])]
            for first, own in zip(analysis.translations[0], draft.nbest, strict=True)
        ]
        records = []
        if method.name != "edit":
            scores = [[one.score for one in own] for own in draft.nbest]
            ranks, edits = rerank(
                resolve(analysis.mentions, analysis.given), hypotheses, scores, method.model_weight
            )
            records += [_record(edit, draft, analysis, draft.nbest[edit.sentence][0].text) for edit in edits]
            hypotheses = [
                [own[at], *own[:at], *own[at + 1 :]] for own, at in zip(hypotheses, ranks, strict=True)
            ]
        translation = [own[0].target.text for own in hypotheses]
        if method.name != "rerank":
            edits = post_edit(
                analysis.mentions,
                analysis.given,
                hypotheses,
                method.weights,
                method.min_probability,
                method.nouns,
            )
            records += [_record(edit, draft, analysis, translation[edit.sentence]) for edit in edits]
            for edit in reversed(edits):
                translation[edit.sentence] = edit.applied_to(translation[edit.sentence])
        yield Repaired(translation, records)


def _record(edit: Correction, draft: Draft, analysis: Analysis, text: str) -> dict[str, Any]:
    def shown(mention: Mention) -> dict[str, Any]:
        start, end = mention.characters(analysis.sentences[mention.sentence])
        return {"line": draft.lines[mention.sentence] + 1, "start": start, "end": end, "text": mention.text}

    return {
        "document": draft.id,
        "line": draft.lines[edit.sentence] + 1,
        "kind": edit.kind,
        "start": edit.start,
        "end": edit.end,
        "old": text[edit.start : edit.end],
        "new": edit.new,
        "reason": edit.reason,
        "probability": None if edit.probability is None else round(edit.probability, 3),
        "mention": shown(edit.mention),
        "chain": [shown(mention) for mention in edit.chain],
    }
