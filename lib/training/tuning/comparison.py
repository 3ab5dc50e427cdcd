"""The model before and after, on sentences that it was not trained on."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from sacrebleu.metrics import CHRF

from entaug.lib.entries import Entry
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.matching import Sentence, respaced
from entaug.lib.evaluation.scoring import Grader
from entaug.lib.evaluation.testset import TestSet
from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import places
from entaug.lib.training.tuning.material import Material, Text

TOLERANCE = 0.5  # Of BLEU and chrF.
FAULTS_TOLERATED = 3  # More sentences with a wrong insertion, or that run away.
_LEAST_CHRF = 25  # A translation into another language scores about 20.
Outputs = Mapping[str, list[str]]  # Of the model `before` and `after`, for `sources_to_test`.
Languages = tuple[Language, Language]


def sources_to_test(material: Material) -> list[str]:
    return [source for source, _ in _tests(material)]


def _tests(material: Material) -> list[Text]:
    return [*material.test_real, *(swap.pair for swap in material.test_swaps)]


def compare(material: Material, outputs: Outputs, languages: Languages, seed: int) -> dict[str, Any]:
    size = len(material.test_real)
    names = _names(material, {when: lines[size:] for when, lines in outputs.items()}, languages[1])
    inserted = _insertions(material, outputs, languages)
    references = [target for _, target in material.test_real]
    general = TestSet(languages[1], references, [[] for _ in references], "none")
    before, after = Grader(general).score({when: lines[:size] for when, lines in outputs.items()}, seed)
    wanted = [target for _, target in _tests(material)]
    tested = len(material.test_swaps)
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
    }
    return {
        "worse": _worse(scores),
        "scores": scores,
        "test_pairs": size,
        "test_mentions": tested,
        "names": sorted(names, key=lambda name: name["after"] / max(name["tested"], 1)),
        "insertions": inserted,
    }


def unfit(chrf: float) -> list[str]:
    """A warning, if the model that is to be taught scores as one that does not translate this way."""
    advice = "Check --model-prefix or --prompt, and that it translates in this direction."
    return (
        [f"The model scores only {chrf:.0f} chrF before it is taught. {advice}"] if chrf < _LEAST_CHRF else []
    )


def _names(material: Material, outputs: Outputs, target: Language) -> list[dict[str, Any]]:
    sentences = defaultdict(list)
    for line, swap in enumerate(material.test_swaps):
        sentences[swap.name].append(
            {"source": swap.pair[0]} | {when: lines[line] for when, lines in outputs.items()}
        )
    found = []
    for name in material.names:
        own, wanted = sentences[name], respaced(name[1], target)
        right = {
            when: sum(bool(places(wanted, respaced(one[when], target), target)) for one in own)
            for when in outputs
        }
        found.append({"source": name[0], "target": name[1], "tested": len(own), **right, "sentences": own})
    return found


def _insertions(material: Material, outputs: Outputs, languages: Languages) -> list[dict[str, str]]:
    lexicon = Lexicon((Entry(*name) for name in material.names), *languages)
    return [
        {"model": when, "name": name.text, "source": source, "output": output}
        for when, lines in outputs.items()
        for (source, reference), output in zip(_tests(material), lines, strict=True)
        for name in lexicon.insertions(
            source, Sentence(reference, languages[1]), Sentence(output, languages[1])
        )
    ]


def _worse(scores: dict[str, dict[str, float]]) -> list[str]:
    """Each way in which the model is worse than it was."""
    checks = (
        ("accuracy", "The taught names' accuracy fell", 1, 0),
        ("bleu", "BLEU fell", 1, TOLERANCE),
        ("chrf", "chrF fell", 1, TOLERANCE),
        ("inserted", "Wrong insertions rose", -1, FAULTS_TOLERATED),
        ("runaway", "Translations over twice too long rose", -1, FAULTS_TOLERATED),
        ("chrf_with_names", "chrF of the sentences with taught names fell", 1, TOLERANCE),
    )
    return [
        f"{what} from {round(scores[metric]['before'], 2):g} to {round(scores[metric]['after'], 2):g}."
        for metric, what, sign, tolerance in checks
        if sign * (scores[metric]["before"] - scores[metric]["after"]) > tolerance
    ]
