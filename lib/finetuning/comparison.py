"""The model before and after, on sentences that it was not trained on."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from anyascii import anyascii
from rapidfuzz import fuzz, process
from sacrebleu.metrics import CHRF

from entaug.lib.entries import Entry
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.matching import Sentence
from entaug.lib.evaluation.results import SIGNIFICANT
from entaug.lib.evaluation.scoring import Grader
from entaug.lib.evaluation.testset import TestSet
from entaug.lib.finetuning.data import Swap, Text, TuningData
from entaug.lib.finetuning.lookalikes import LookAlikes, Probe, with_names
from entaug.lib.languages.language import Language
from entaug.lib.matching.terms import TermMatcher

TOLERANCE = 0.5  # Of BLEU and chrF.
FAULTS_TOLERATED = 3  # More sentences with a wrong insertion, or that run away.
_LEAST_CHRF = 25  # A translation into another language scores about 20.
LOOK_ALIKES_TOLERATED, FORGETTING_TOLERATED = 2, 3  # In percent.
_FEWEST_PROBES, _MOST_PROBES = 150, 600
_PAIRS_TO_TRUST = 500
_SAME_WORD = 70  # Of 100.
Outputs = Mapping[str, Mapping[str, str]]  # For the model `before` and `after`, each source's translation.
Languages = tuple[Language, Language]


@dataclass(frozen=True)
class Exam:
    """Pairs and sentences that the model is never trained on."""

    real: list[Text]
    swaps: list[Swap]
    look_alikes: list[Probe]
    earlier: list[Probe]

    @staticmethod
    def of(data: TuningData, source: Language, seed: int) -> "Exam":
        others = LookAlikes(
            [*data.names, *data.earlier], [text for text, _ in data.test_real], source, seed + 1
        )
        probes = others.in_sentences(data.test_swaps, math.ceil(_FEWEST_PROBES / len(data.names)))
        per_name = math.ceil(_FEWEST_PROBES / max(len(data.earlier), 1))
        earlier = with_names(data.earlier, data.test_swaps, per_name, seed)
        some = random.Random(seed).sample(earlier, min(len(earlier), _MOST_PROBES))
        return Exam(data.test_real, data.test_swaps, probes, some)

    def first(self, count: int) -> "Exam":
        return Exam(self.real[:count], self.swaps[:count], self.look_alikes[:count], self.earlier[:count])

    @property
    def pairs(self) -> list[Text]:
        return [*self.real, *(swap.pair for swap in self.swaps)]

    @property
    def literal(self) -> list[str]:
        """For the old model alone. In lower case, it translates a name word by word."""
        return list(dict.fromkeys(probe.name[0].lower() for probe in self.look_alikes))

    @property
    def sources(self) -> list[str]:
        probes = (probe.sentence for probe in (*self.look_alikes, *self.earlier))
        return list(dict.fromkeys([*(source for source, _ in self.pairs), *probes]))


def compare(
    taught: list[Text], exam: Exam, translations: Outputs, languages: Languages, seed: int
) -> dict[str, Any]:
    size, tested = len(exam.real), len(exam.swaps)
    outputs = {when: [own[source] for source, _ in exam.pairs] for when, own in translations.items()}
    names = _names(taught, exam, translations, languages)
    earlier = _matcher({probe.name for probe in exam.earlier}, languages)
    inserted = _insertions(taught, exam, translations, languages)
    changed = [
        {"name": probe.name[0], "look_alike": probe.stand_in, "source": probe.sentence}
        | {when: own[probe.sentence] for when, own in translations.items()}
        for probe in exam.look_alikes
        if is_captured(probe, translations["before"], translations["after"][probe.sentence], languages[1])
    ]
    wanted = [target for _, target in exam.pairs]
    general = TestSet(languages[1], wanted[:size], [[] for _ in exam.real], "none")
    before, after = Grader(general).score({when: lines[:size] for when, lines in outputs.items()}, seed)
    scores: dict[str, dict[str, float]] = {
        "accuracy": {when: 100 * sum(name[when] for name in names) / max(tested, 1) for when in outputs},
        **{
            metric: {
                "before": before.scores[metric],
                "after": after.scores[metric],
                "p": after.p_values[metric],
            }
            for metric in ("bleu", "chrf")
        },
        "chrf_with_names": {
            when: CHRF().corpus_score(lines[size:], [wanted[size:]]).score for when, lines in outputs.items()
        },
        "runaway": {
            when: sum(len(line) > 2 * len(right) + 10 for line, right in zip(lines, wanted, strict=True))
            for when, lines in outputs.items()
        },
        "inserted": {when: sum(one["model"] == when for one in inserted) for when in outputs},
        "look_alikes": {"before": 0, "after": 100 * len(changed) / max(len(exam.look_alikes), 1)},
        "earlier": {
            when: 100
            * sum(earlier.renders(one.name[0], one.sentence, own[one.sentence]) for one in exam.earlier)
            / max(len(exam.earlier), 1)
            for when, own in translations.items()
        },
    }
    return {
        "worse": worse(scores, size),
        "scores": scores,
        "test_pairs": size,
        "test_mentions": tested,
        "test_look_alikes": len(exam.look_alikes),
        "test_earlier": len(exam.earlier),
        "changed_look_alikes": changed,
        "names": sorted(names, key=lambda name: name["after"] / max(name["tested"], 1)),
        "insertions": inserted,
    }


def unfit(chrf: float) -> list[str]:
    """A warning, if the model that is to be taught scores as one that does not translate this way."""
    advice = "Check --model-prefix or --prompt, and that it translates in this direction."
    return (
        [f"The model scores only {chrf:.0f} chrF before it is taught. {advice}"] if chrf < _LEAST_CHRF else []
    )


def is_captured(probe: Probe, before: Mapping[str, str], after: str, target: Language) -> bool:
    """Whether a look-alike has gained a word that only the taught translation explains.

    If "Salt Gate" is taught as "Porte du Sel", "Iron Gate" may gain "Porte": the old model knew that word for a gate.
    """

    def words(text: str) -> set[str]:
        own = (word for word in target.words(text) if word.isalnum() and not target.is_function_word(word))
        return {spelt for word in own if len(spelt := anyascii(word).lower()) > 2}

    had = words(" ".join([probe.sentence, before[probe.sentence], before[probe.name[0].lower()]]))
    gained = words(probe.name[1]) & words(after)
    return any(
        not process.extractOne(word, had, scorer=fuzz.ratio, score_cutoff=_SAME_WORD) for word in gained
    )


def _matcher(names: Iterable[Text], languages: Languages) -> TermMatcher:
    return TermMatcher((Entry(*name) for name in sorted(names)), *languages)


def _names(taught: list[Text], exam: Exam, outputs: Outputs, languages: Languages) -> list[dict[str, Any]]:
    matcher, sentences = _matcher(taught, languages), defaultdict(list)
    for swap in exam.swaps:
        source = swap.pair[0]
        sentences[swap.name].append({"source": source} | {when: own[source] for when, own in outputs.items()})
    found = []
    for name in taught:
        own = sentences[name]
        right = {
            when: sum(matcher.renders(name[0], one["source"], one[when]) for one in own) for when in outputs
        }
        found.append({"source": name[0], "target": name[1], "tested": len(own), **right, "sentences": own})
    return found


def _insertions(
    taught: list[Text], exam: Exam, outputs: Outputs, languages: Languages
) -> list[dict[str, str]]:
    lexicon = Lexicon((Entry(*name) for name in taught), *languages)
    return [
        {"model": when, "name": name.text, "source": source, "output": own[source]}
        for when, own in outputs.items()
        for source, reference in exam.pairs
        for name in lexicon.insertions(
            source, Sentence(reference, languages[1]), Sentence(own[source], languages[1])
        )
    ]


def worse(scores: dict[str, dict[str, float]], pairs: int, slack: float = 1) -> list[str]:
    """Each way in which the model is worse than it was. In a few `pairs`, one other word moves BLEU by a point.

    Each tolerance is multiplied by `slack`.
    """
    checks = (
        ("accuracy", "The taught names' accuracy fell", 1, 0),
        ("bleu", "BLEU fell", 1, TOLERANCE),
        ("chrf", "chrF fell", 1, TOLERANCE),
        ("inserted", "Wrong insertions rose", -1, FAULTS_TOLERATED),
        (
            "look_alikes",
            "The percentage of look-alikes that took a taught word rose",
            -1,
            LOOK_ALIKES_TOLERATED,
        ),
        ("earlier", "The accuracy of names taught earlier fell", 1, FORGETTING_TOLERATED),
        ("runaway", "Translations over twice too long rose", -1, FAULTS_TOLERATED),
        ("chrf_with_names", "chrF of the sentences with taught names fell", 1, TOLERANCE),
    )
    return [
        f"{what} from {round(scores[metric]['before'], 2):g} to {round(scores[metric]['after'], 2):g}."
        for metric, what, sign, tolerance in checks
        if sign * (scores[metric]["before"] - scores[metric]["after"]) > slack * tolerance
        and (pairs >= _PAIRS_TO_TRUST or scores[metric].get("p", 0) < SIGNIFICANT)
    ]
