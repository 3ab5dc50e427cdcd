"""Measuring a taught model beside the old one, and choosing the checkpoint to keep."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sacrebleu.metrics import CHRF

from entaug.conf.settings import FinetuneSettings
from entaug.jobs.runtime.progress import log
from entaug.lib.formats.sources import SourceLine
from entaug.lib.languages import language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Request
from entaug.lib.models.files import USAGE, find_model
from entaug.lib.models.huggingface import Network, NetworkDecoder, open_to_run
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import read_json
from entaug.lib.rows import batches
from entaug.lib.training.tuning.adapter import latest_first, step_of
from entaug.lib.training.tuning.comparison import compare, sources_to_test, unfit
from entaug.lib.training.tuning.material import Material, Text
from entaug.lib.training.tuning.teaching import save_taught
from entaug.lib.translating.lines import LineTranslator

_NAMES_LISTED, _PAIRS_TRIED, _LINES_AT_ONCE = 20, 16, 500
_RUINED = 0.5  # Of the old model's chrF.


@dataclass
class Trial:
    material: Material
    base: str
    how: Scoring
    settings: FinetuneSettings
    warnings: list[str]

    def warn_if_it_cannot_translate(self, model: Network) -> None:
        """Before the long work. The report says it again, from all the test pairs."""
        for warning in unfit(_quick_chrf(model, self.material.real or self.material.test_real)):
            log.warning(warning)

    def best(self, checkpoints: Path, folder: Path) -> dict[str, Any]:
        """The result of the latest checkpoint that passes the checks, whose model is then in `folder`.

        If none does, that of the last one. Names are learnt as training goes on, so the latest has the most.
        """
        found, last = latest_first(checkpoints), dict[str, Any]()
        for checkpoint in found[::2]:
            save_taught(self.base, self.how, self.material, self.settings.seed, checkpoint, folder)
            result = self.measure(folder)
            result |= {"step": step_of(checkpoint), "steps": step_of(found[0])}
            accuracy = result["scores"]["accuracy"]
            if last and accuracy["after"] <= accuracy["before"] and not result["worse"]:
                break  # It has not learnt anything yet.
            if not result["worse"]:
                return result
            log.info("%-11s After %s steps: %s", "check", result["step"], " ".join(result["worse"]))
            last = last or result
        return last

    def measure(self, tuned: Path) -> dict[str, Any]:
        """The new model is read from its folder, so that what is measured is what will be shipped."""
        material, how, settings = self.material, self.how, self.settings
        before = self._before
        model = self._open(str(tuned))
        if _quick_chrf(model, material.test_real) < _RUINED * before.chrf:
            # Its every sentence would be tried again and again, and a few show what it is.
            material = replace(
                material,
                test_real=material.test_real[:_PAIRS_TRIED],
                test_swaps=material.test_swaps[:_PAIRS_TRIED],
            )
        sources = sources_to_test(material)
        outputs = {
            "before": [before.outputs[one] for one in sources],
            "after": self._translate(model, sources, "after"),
        }
        result = compare(material, outputs, (language(how.langs[0]), language(how.langs[1])), settings.seed)
        pairs = Counter(swap.name for swap in material.swaps)
        short = [
            f"{name[0]} ({pairs[name]})" for name in material.names if pairs[name] < settings.teach_pairs
        ]
        warnings = (
            [f"Too few hosts fit to give {settings.teach_pairs} pairs to: {listed(short)}."] if short else []
        )
        return {
            "model": settings.model,
            "model_key": find_model(str(tuned), "--output", "").key,
            "warnings": [*self.warnings, *warnings, *unfit(result["scores"]["chrf"]["before"])],
            "new_tokens": read_json(str(tuned), USAGE)["new_tokens"],
            **result,
        }

    def _open(self, folder: str) -> Network:
        return open_to_run(folder, replace(self.how, precision=self.settings.precision))

    @cached_property
    def _before(self) -> "_Before":
        model, sources = self._open(self.base), sources_to_test(self.material)
        outputs = dict(zip(sources, self._translate(model, sources, "before"), strict=True))
        return _Before(outputs, _quick_chrf(model, self.material.test_real))

    def _translate(self, model: Network, sources: Sequence[str], label: str) -> list[str]:
        """As `entaug translate --beam 1` does."""
        translator, found = LineTranslator(NetworkDecoder(model), self.how.langs, 1), list[str]()
        meter = Meter(label, f"Translating {len(sources):,} sentences", len(sources))
        for batch in batches(map(SourceLine, sources), _LINES_AT_ONCE):
            found += [one.text for one in translator.translate(batch)]
            meter.add(len(batch))
        return found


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
