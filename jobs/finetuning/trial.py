"""Measuring a taught model beside the old one, and weakening it until it does no harm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sacrebleu.metrics import CHRF

from entaug.conf.finetuning import TrainingOptions
from entaug.jobs.runtime.progress import log
from entaug.lib.finetuning.adapter import Schedule, step_of
from entaug.lib.finetuning.comparison import LOOK_ALIKES_TOLERATED, Exam, compare, unfit
from entaug.lib.finetuning.data import Text, TuningData
from entaug.lib.finetuning.teaching import open_to_teach, save_taught, teach
from entaug.lib.formats.sources import SourceLine
from entaug.lib.languages import language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Request
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import Network, NetworkDecoder, open_to_run
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import remembered_by
from entaug.lib.rows import batches
from entaug.lib.translating.lines import LineTranslator

_NAMES_LISTED, _PAIRS_TRIED, _LINES_AT_ONCE = 20, 16, 500
_WEAKER = 0.95, 0.9, 0.8  # Any weaker, and most names are lost.
_RUINED = 0.5  # Of the old model's chrF.


@dataclass
class Trial:
    data: TuningData
    base: str
    how: Scoring
    training: TrainingOptions
    warnings: list[str]
    left: list[Text]  # The names that did not fit in the time.

    def _train(self, checkpoints: Path, start: Path | None = None, captured: set[str] | None = None) -> Path:
        model, own = open_to_teach(self.base, self.how), self.training
        if not start:  # The report says it again, from all the test pairs.
            for warning in unfit(_quick_chrf(model, self.data.real or self.data.test_real)):
                log.warning(warning)
        schedule = Schedule(own.learning_rate / (2 if start else 1), own.rank, own.seed, start)
        return teach(
            model, self.data, language(self.how.langs[0]), schedule, own.precision, checkpoints, captured
        )

    def best(self, checkpoints: Path, folder: Path) -> dict[str, Any]:
        """Trains. Returns the result of the strongest adapter that passes, whose model is then in `folder`.

        If none does, that of the whole one. An earlier checkpoint would not serve: at a higher learning rate, it has
        strayed further from the old model.
        """
        checkpoint = self._train(checkpoints)
        steps = step_of(checkpoint)

        def tried(strength: float) -> dict[str, Any]:
            save_taught(self.base, self.how, self.data, self.training.seed, checkpoint, folder, strength)
            result: dict[str, Any] = self.measure(folder) | {"strength": strength, "steps": steps}
            if result["worse"]:
                log.info(
                    "%-11s With the LoRA adapter scaled to %g: %s",
                    "check",
                    strength,
                    " ".join(result["worse"]),
                )
            return result

        last = tried(1)
        if len(last["worse"]) == 1 and last["scores"]["look_alikes"]["after"] > LOOK_ALIKES_TOLERATED:
            captured = {one["name"] for one in last["changed_look_alikes"]}
            log.info("%-11s Training further on other look-alikes of %s", "repair", listed(sorted(captured)))
            checkpoint = self._train(checkpoints / "repair", checkpoint, captured)
            last = tried(1)
        for strength in _WEAKER if last["worse"] else ():
            result = tried(strength)
            if not result["worse"]:
                accuracy = result["scores"]["accuracy"]
                return result if accuracy["after"] > accuracy["before"] else last
        return last

    def measure(self, tuned: Path) -> dict[str, Any]:
        """The new model is read from its folder, so that what is measured is what will be shipped."""
        data, training, before, exam = self.data, self.training, self._before, self._exam
        model = self._open(str(tuned))
        if _quick_chrf(model, data.test_real) < _RUINED * before.chrf:
            exam = exam.first(_PAIRS_TRIED)  # Its every sentence would be tried again and again.
        outputs = {"before": before.outputs, "after": self._translate(model, exam.sources, "after")}
        languages = language(self.how.langs[0]), language(self.how.langs[1])
        result = compare(data.names, exam, outputs, languages, training.seed)
        pairs = Counter(swap.name for swap in data.swaps)
        short = [f"{name[0]} ({pairs[name]})" for name in data.names if pairs[name] < training.teach_pairs]
        warnings = (
            [f"Too few hosts fit to give {training.teach_pairs} pairs to: {listed(short)}."] if short else []
        )
        if 100 > (accuracy := result["scores"]["accuracy"])["after"] <= accuracy["before"]:
            warnings.append("The model has not learnt the names. Raise --teach-pairs or --learning-rate.")
        return {
            "model": self.how.model,
            "model_key": find_model(str(tuned), "--output", "").key,
            "warnings": [*self.warnings, *warnings, *unfit(result["scores"]["chrf"]["before"])],
            "new_tokens": remembered_by(str(tuned))["new_tokens"],
            "left": [{"source": source, "target": target} for source, target in self.left],
            **result,
        }

    def _open(self, folder: str) -> Network:
        return open_to_run(folder, replace(self.how, precision=self.training.precision))

    @cached_property
    def _exam(self) -> Exam:
        return Exam.of(self.data, language(self.how.langs[0]), self.training.seed)

    @cached_property
    def _before(self) -> "_Before":
        model = self._open(self.base)
        return _Before(
            self._translate(model, [*self._exam.sources, *self._exam.literal], "before"),
            _quick_chrf(model, self.data.test_real),
        )

    def _translate(self, model: Network, sources: Sequence[str], label: str) -> dict[str, str]:
        """As `entaug translate --beam 1` does."""
        translator, found = LineTranslator(NetworkDecoder(model), self.how.langs, 1), list[str]()
        meter = Meter(label, f"Translating {len(sources):,} sentences", len(sources))
        ordered = sorted(sources, key=len)
        for batch in batches(map(SourceLine, ordered), _LINES_AT_ONCE):
            found += [one.text for one in translator.translate(batch)]
            meter.update(len(batch))
        return dict(zip(ordered, found, strict=True))


@dataclass
class _Before:
    outputs: dict[str, str]
    chrf: float  # By `_quick_chrf`.


def _quick_chrf(model: Network, pairs: Sequence[Text]) -> float:
    """Of the model's own first drafts, for a few pairs."""
    sources, references = zip(*pairs[:_PAIRS_TRIED], strict=True)
    drafts = NetworkDecoder(model).translate(list(map(Request, sources)), 1)
    return CHRF().corpus_score([own[0].text for own in drafts], [references]).score


def listed(names: list[str]) -> str:
    more = len(names) - _NAMES_LISTED
    return ", ".join(names[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")
