"""The data of an experiment: its held-out set, its dictionaries, and each arm's corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession

from entaug.conf.declaring import Bearing, flag
from entaug.conf.settings import RIVALS, Settings, TrainingSettings
from entaug.jobs import augment, holdout
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.reading import read_corpus
from entaug.jobs.training.control import repeat_own_pairs
from entaug.jobs.training.encoding import encode_corpus
from entaug.jobs.training.train import check_training
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import heldout
from entaug.lib.formats.sheet import counted_bytes
from entaug.lib.hashing import fingerprint
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import entities_used
from entaug.lib.training.folder import ModelFolder, claim, read_recipe, write_recipe

RECIPE = "experiment.json"
BEFORE_BASELINE = ("baseline", *RIVALS)  # The others need its difficulty scores.
_OF_THE_RAW_CORPUS = ("input", "table", "order_by", "source_column", "target_column", "alignments")
_FROM_OURS = ("ours", "control", "template-ours")
_PLAIN_FILES: dict[str, Any] = {"format": "text", "shards": False, "originals": 1.0, "synthetic_tag": ""}
_FACTORS = ("uniform", "difficulty", "diversity")


def _only(dictionary: object, encoding: str = "utf-8") -> dict[str, Any]:
    """The settings for a dictionary that is taken as it is."""
    return {"dictionary": str(dictionary), "dictionary_encoding": encoding, "mine": False, "alignments": ""}


def _on(settings: TrainingSettings, sides: Sequence[object]) -> TrainingSettings:
    """The settings for a corpus that entaug has written."""
    source, target = map(str, sides)
    others: dict[str, Any] = dict.fromkeys(_OF_THE_RAW_CORPUS, "")
    return replace(settings, source=source, target=target, encoding="utf-8", **others)


def _job(spark: SparkSession, settings: TrainingSettings, output: Path, task: str, **changes: Any) -> Job:
    return Job(spark, check_inputs(settings.for_job(output=str(output), **changes), task))


class Arms:
    """Each step does only what an earlier run has left undone."""

    def __init__(self, settings: TrainingSettings, folder: Path) -> None:
        self.folder = folder
        self.held_out = folder / "held-out"
        self.names = folder / "names.tsv"  # Those that the test sets are scored by.
        self._dictionary = folder / "dictionary.tsv"
        self._langs = settings.source_lang, settings.target_lang

        # Three views of the data, each narrower: the user's corpus, what is left of it once the entity test
        # set is held out, and that with the dictionary that `prepare` collects from it.
        tests = (*settings.exclude, *settings.test_source, *settings.test_target)
        self._whole = replace(settings, exclude=tests, max_shrink=None, method="plain", **_PLAIN_FILES)
        self._training = self._whole
        if settings.holdout:
            train, test = (
                [str(self.held_out / f"{part}.{lang}") for lang in self._langs] for part in ("train", "test")
            )
            self._training = replace(_on(self._whole, train), exclude=(*tests, *test))
        self._prepared = replace(self._training, **_only(self._dictionary))

    def model(self, arm: str) -> ModelFolder:
        return ModelFolder(self.folder / arm / "model")

    def prepare(self, spark: SparkSession) -> None:
        """Hold out the entity test set, then collect the dictionary from what remains."""
        whole, work = self._whole, self.folder / "work"
        names = _only(whole.names, whole.dictionary_encoding) if whole.names else {}
        if whole.holdout:
            self._hold_out(_job(spark, whole, self.held_out, "prepare", **names))
            names = names or _only(self.held_out / heldout.DICTIONARY)
        if set(whole.arms) != {"baseline"} or not names:
            self._count(_job(spark, self._training, work, "prepare"), self._dictionary)
        self._count(
            _job(spark, self._training, work, "prepare", **names or _only(self._dictionary)), self.names
        )

    def encode(self, spark: SparkSession, arm: str) -> None:
        log.info("%-11s %s", "arm", arm)
        method = arm.removesuffix("-ours")
        settings = self._prepared if arm in BEFORE_BASELINE else _on(self._prepared, self._corpus(spark, arm))
        if arm != "baseline":
            settings = replace(settings, subwords=(str(self.model("baseline").subwords),))
        settings = replace(settings, method=method if method in RIVALS else "plain")
        claim(self.model(arm).path, ModelFolder.RECIPE)
        encode_corpus(spark, check_training(settings, self.model(arm)), settings, self.model(arm))

    def _hold_out(self, job: Job) -> None:
        """As in the paper, the test sentences of a name come on top of those that it needs to be mined."""
        settings = job.settings
        dictionary = list(job.inputs.digests.get("dictionary", {}).values())
        key = fingerprint(
            read_corpus(job.work, job.inputs.reading).key, dictionary, settings.seed, settings.min_count
        )
        stored = read_recipe(self.folder / RECIPE).get("held_out")
        if not (stored and (self.held_out / heldout.NAMES).exists()):
            log.info("%s", holdout.run(job, spare=settings.min_count))
            write_recipe(self.folder / RECIPE, {"held_out": key})
        elif stored != key:
            raise EntaugError(
                f"{self.held_out} was drawn with another corpus, dictionary, --seed or --min-count. "
                "Choose another --output."
            )

    @staticmethod
    def _count(job: Job, file: Path) -> None:
        try_models(job)
        found = collect_dictionary(job.work, read_corpus(job.work, job.inputs.reading), job.inputs)
        Location.of(file).write(counted_bytes(found.counted_entries()))

    def _corpus(self, spark: SparkSession, arm: str) -> list[Location]:
        version = self._augment(spark, arm if arm in _FACTORS else "ours")
        if arm == "control":
            sheet = entities_used(version)
            return repeat_own_pairs(
                _job(spark, self._prepared, self.folder / arm / "corpus", "prepare"), sheet
            )
        return [version / f"train.{lang}" for lang in self._langs]

    def _augment(self, spark: SparkSession, arm: str) -> Location:
        baseline = {"model": str(self.model("baseline").checkpoint), "subwords": (), "model_data": ""}
        changes: dict[str, Any] = {} if self._prepared.model else baseline
        changes |= {"factors": arm} if arm in _FACTORS else {}
        job = _job(spark, self._prepared, self.folder / arm / "corpus", "augment", **changes)
        trained = [one for one in (_FROM_OURS if arm == "ours" else [arm]) if self.model(one).has_trained]
        if not (job.previous and trained):
            with job.at_work():
                return job.output.folder / augment.run(job).manifest["path"]

        # The corpus that a model was trained on stays as it is.
        shaping = job.settings.with_bearing(Bearing.SYNTHETIC).items()
        # A setting that is newer than the corpus was at its default.
        before = Settings().with_bearing(Bearing.SYNTHETIC) | job.previous["settings"]
        changed = [flag(name) for name, value in shaping if before[name] != value]
        digests = job.previous["inputs"]["dictionary"], job.inputs.digests["dictionary"]
        changed += ["--dictionary"] if set(digests[0].values()) != set(digests[1].values()) else []
        model, earlier = job.inputs.scorer.files, job.previous["inputs"]["models"]
        if model.key not in earlier.values():
            changed.append("--model" if self._prepared.model else "baseline")
        if changed:
            raise EntaugError(
                f"{self.folder / trained[0]} was trained with another {changed[0]}. "
                f"Choose another --output, or delete {' and '.join(trained)} there."
            )
        return job.output.folder / job.previous["path"]
