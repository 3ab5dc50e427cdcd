"""Measuring a taught model beside the old one, and mending it until it does no harm."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sacrebleu.metrics import CHRF

from entaug.conf.finetuning import TrainingOptions
from entaug.jobs.runtime.progress import log
from entaug.lib.finetuning.adapter import Schedule, step_of
from entaug.lib.finetuning.comparison import LOOK_ALIKES_TOLERATED, Exam, compare, unfit, worse
from entaug.lib.finetuning.data import Text, TuningData
from entaug.lib.finetuning.teaching import open_to_teach, save_taught, teach
from entaug.lib.languages import language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.models.engines import load_decoder
from entaug.lib.models.files import find_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import remembered_by

_NAMES_LISTED, _PAIRS_TRIED = 20, 16
_SLACK = 2  # Times each tolerance, on the half that is reported.
_CONVERTED = "converted"
_WEAKER = 0.95, 0.9, 0.8  # Any weaker, and most names are lost.
_RUINED = 0.5  # Of the old model's chrF.


class _Bare:
    """A model as it is served: greedy, with none of the retries and masks of `translate`. It remembers its outputs."""

    def __init__(self, folder: str, how: Scoring, label: str, cache: Path | None = None) -> None:
        self.files, self._label, self.outputs = find_model(folder, "--model", ""), label, dict[str, str]()
        self._load = partial(load_decoder, self.files, how, None, cache)
        self._decoder: Decoder | None = None

    def translate(self, sources: Sequence[str], is_shown: bool = True) -> dict[str, str]:
        if new := [Request(one) for one in dict.fromkeys(sources) if one not in self.outputs]:
            meter = Meter(self._label, f"Translating {len(new):,} sentences", len(new)) if is_shown else None
            self._decoder = self._decoder or self._load()
            drafts = self._decoder.translate(new, 1, meter)
            self.outputs |= {one.source: own[0].text for one, own in zip(new, drafts, strict=True)}
        return self.outputs

    def chrf(self, pairs: Sequence[Text]) -> float:
        """For a few of them."""
        sources, references = zip(*pairs[:_PAIRS_TRIED], strict=True)
        outputs = self.translate(sources, is_shown=False)
        return CHRF().corpus_score([outputs[source] for source in sources], [references]).score

    def unload(self) -> None:
        self._decoder = None


@dataclass
class Trial:
    data: TuningData
    base: str
    how: Scoring
    training: TrainingOptions
    warnings: list[str]
    left: list[Text]  # The names that did not fit in the time.

    def best(self, checkpoints: Path, folder: Path) -> dict[str, Any]:
        """Trains, and leaves in `folder` the model of the strongest adapter that passes one half of the tests.

        Returns its result on the other half, which nothing was chosen by. If none passes, that of the whole one.
        """
        source, seed = language(self.how.langs[0]), self.training.seed
        choosing, reporting = (
            Exam.of(half, source, seed + 2 * at) for at, half in enumerate(self.data.halves(), 1)
        )
        for warning in unfit(self._old.chrf(self.data.real or self.data.test_real)):
            log.warning(warning)  # The report says it again, from all the test pairs.
        result = self._choose(choosing, checkpoints, folder)
        if result["worse"]:
            return result
        result |= self._measure(reporting, folder, checkpoints)
        # A model that has just passed on one half is as likely as not to fail narrowly on the other.
        doubts, result["worse"] = result["worse"], worse(result["scores"], result["test_pairs"], _SLACK)
        if doubts and not result["worse"]:
            said = "The model passed on the pairs that it was chosen by, but not on those reported here."
            result["warnings"].append(" ".join([said, *doubts]))
        return result

    def _train(self, checkpoints: Path, start: Path | None = None, part: TuningData | None = None) -> Path:
        self._old.unload()
        model, own = open_to_teach(self.base, self.how), self.training
        schedule = Schedule(own.learning_rate / (2 if start else 1), own.rank, own.seed, start)
        return teach(
            model, self.data, language(self.how.langs[0]), schedule, own.precision, checkpoints, part
        )

    def _choose(self, exam: Exam, checkpoints: Path, folder: Path) -> dict[str, Any]:
        """No earlier checkpoint is tried: at a higher learning rate, it has strayed further from the old model."""
        checkpoint = self._train(checkpoints)
        steps = step_of(checkpoint)

        def tried(strength: float) -> dict[str, Any]:
            save_taught(self.base, self.how, self.data, self.training.seed, checkpoint, folder, strength)
            shutil.rmtree(checkpoints / _CONVERTED, ignore_errors=True)
            result = self._measure(exam, folder, checkpoints)
            result |= {"strength": strength, "steps": steps}
            if result["worse"]:
                log.info(
                    "%-11s With the LoRA adapter scaled to %g: %s",
                    "check",
                    strength,
                    " ".join(result["worse"]),
                )
            return result

        last = tried(1)
        if last["worse"] and _has_learnt(last):
            checkpoint = self._train(checkpoints / "repair", checkpoint, self._to_mend(last))
            last = tried(1)
        for strength in _WEAKER if last["worse"] else ():
            result = tried(strength)
            if not result["worse"]:
                return result if _has_learnt(result) else last
        return last

    def _to_mend(self, result: dict[str, Any]) -> TuningData:
        """Training further on this keeps the names, of which a weaker adapter would lose many."""
        if len(result["worse"]) == 1 and result["scores"]["look_alikes"]["after"] > LOOK_ALIKES_TOLERATED:
            captured = {one["name"] for one in result["changed_look_alikes"]}
            log.info("%-11s Training further on other look-alikes of %s", "repair", listed(sorted(captured)))
            return self.data.for_repair(captured)
        log.info("%-11s Training further, mostly on real pairs", "repair")
        return self.data.for_settling()

    def _measure(self, exam: Exam, tuned: Path, checkpoints: Path) -> dict[str, Any]:
        """The new model is read from its folder, so that what is measured is what will be shipped."""
        data, training, old = self.data, self.training, self._old
        (checkpoints / _CONVERTED).mkdir(exist_ok=True)
        new = _Bare(str(tuned), self._as_served, "after", checkpoints / _CONVERTED)
        before, old_chrf = old.translate([*exam.sources, *exam.literal]), old.chrf(exam.real)
        old.unload()
        if new.chrf(exam.real) < _RUINED * old_chrf:
            exam = exam.first(_PAIRS_TRIED)  # Its every sentence would run to the limit of length.
        languages = language(self.how.langs[0]), language(self.how.langs[1])
        outputs = {"before": before, "after": new.translate(exam.sources)}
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
            "model_key": new.files.key,
            "warnings": [*self.warnings, *warnings, *unfit(result["scores"]["chrf"]["before"])],
            "new_tokens": remembered_by(str(tuned))["new_tokens"],
            "left": [{"source": source, "target": target} for source, target in self.left],
            **result,
        }

    @property
    def _as_served(self) -> Scoring:
        return replace(
            self.how, precision="fp32" if self.training.precision == "auto" else self.training.precision
        )

    @cached_property
    def _old(self) -> _Bare:
        return _Bare(self.base, self._as_served, "before")


def _has_learnt(result: dict[str, Any]) -> bool:
    accuracy = result["scores"]["accuracy"]
    return bool(accuracy["after"] > accuracy["before"])


def listed(names: list[str]) -> str:
    more = len(names) - _NAMES_LISTED
    return ", ".join(names[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")
