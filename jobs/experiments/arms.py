"""The data of an experiment: its held-out set, its dictionaries, and each arm's corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pyspark.sql import SparkSession

from entaug.conf.declaring import Affects, flag
from entaug.conf.experiments import RIVALS, ExperimentSettings
from entaug.conf.settings import FACTORS, Settings
from entaug.jobs import augment, holdout
from entaug.jobs.experiments.control import repeat_own_pairs
from entaug.jobs.experiments.encoding import encode_corpus
from entaug.jobs.experiments.train import check_training
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.omissions import contradicted_lines, leave_out
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.reading import read_corpus
from entaug.jobs.stages.screening import screen
from entaug.lib.corpus.blocks import LeftOut
from entaug.lib.entries import SCHEMA, Entry, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import heldout
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.formats.outputs.sheet import counted_bytes, names_in_sheet
from entaug.lib.hashing import fingerprint
from entaug.lib.rows import rows_of
from entaug.lib.storage.folders import claim, read_recipe, write_recipe
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import entities_used
from entaug.lib.storage.versions import Manifest, Output
from entaug.lib.text.view import plain
from entaug.lib.version import VERSION

RECIPE = "experiment.json"
BEFORE_BASELINE = ("baseline", *RIVALS)  # The others need its difficulty scores.
_OF_THE_RAW_CORPUS = ("input", "table", "order_by", "source_column", "target_column", "alignments")
_FROM_OURS = ("ours", "control", "template-ours")
_GLOSSARIES = ("dictionary", "teach", "reject", "alignments")
_TO_BE_MINED = 5  # The paper's fewest mentions of an entry.
_SIZING = ("budget", "short_hosts", "names_per_pair", "caution", "factors", "dose")
_ABLATIONS: dict[str, dict[str, Any]] = {
    **{factors: {"factors": factors} for factors in FACTORS},
    "lexical": {"model": "", "subwords": (), "model_data": ""},
}


def _only(dictionary: object, encoding: str = "utf-8") -> dict[str, Any]:
    """The settings for a dictionary that is taken as it is."""
    return {"dictionary": str(dictionary), "dictionary_encoding": encoding, "mine": False, "alignments": ""}


def _on(settings: ExperimentSettings, sides: Sequence[object]) -> ExperimentSettings:
    """The settings for a corpus that entaug has written."""
    source, target = map(str, sides)
    others: dict[str, Any] = dict.fromkeys(_OF_THE_RAW_CORPUS, "")
    return replace(settings, source=source, target=target, encoding="utf-8", **others)


def _job(spark: SparkSession, settings: ExperimentSettings, output: Path, task: str, **changes: Any) -> Job:
    return Job(
        spark, check_inputs(Settings.like(settings, output=str(output), max_shrink=None, **changes), task)
    )


def _recorded(manifest: Manifest) -> dict[str, Any]:
    """Its settings as they would be stated today. `auto` is the default."""
    stated = {name: value for name, value in manifest["settings"].items() if value != "auto"}
    return Settings().values() | stated


def _as_trained(settings: ExperimentSettings, folder: Path) -> ExperimentSettings:
    """An experiment from an earlier release goes on with the defaults that it began with."""
    for arm in ("ours", *_ABLATIONS):
        if ModelFolder(folder / arm / "model").has_trained:
            stored = Output(Location.of(folder / arm / "corpus")).current()
            if stored and stored["entaug"] != VERSION:
                unstated = [n for n in _SIZING if not settings.changed(n)]
                then: dict[str, Any] = _recorded(stored) | ({"factors": "both"} if arm in FACTORS else {})
                return replace(settings, **{name: then[name] for name in unstated})
    return settings


def _as_mined(entries: list[Entry], mined: Location) -> list[Entry]:
    """The arms are given the dictionary as a file, but must trust its mined entries no more than a run would."""
    rows = rows_of(mined.read_table(), "source", "target", "certainty")
    known = {(plain(source), plain(target)): certainty for source, target, certainty in rows}
    found = (known.get((plain(one.source), plain(one.target))) for one in entries)
    return [
        one if certainty is None else one._replace(mined=True, certainty=certainty)
        for one, certainty in zip(entries, found, strict=True)
    ]


class Run(NamedTuple):
    """One training: an arm, and its seed if that is not the experiment's."""

    arm: str
    seed: int | None = None

    @property
    def name(self) -> str:
        return self.arm if self.seed is None else f"{self.arm}-seed{self.seed}"

    def of(self, arm: str) -> "Run":
        return Run(arm, self.seed)


BASELINE = Run("baseline")


def runs_of(settings: ExperimentSettings) -> list[Run]:
    """The baseline has every seed that any arm has, since it scores that arm's difficulty."""
    further = [seed for seed in dict.fromkeys(settings.seeds) if seed != settings.seed]
    return [
        Run(arm, seed)
        for arm in settings.arms
        for seed in (None, *(further if arm in ("baseline", *settings.repeated) else ()))
    ]


class Arms:
    """Each step does only what an earlier run has left undone."""

    def __init__(self, settings: ExperimentSettings, folder: Path) -> None:
        self.folder = folder
        self.held_out = folder / "held-out"
        self.names = folder / "names.tsv"  # Those that the test sets are scored by.
        self._dictionary = folder / "dictionary.tsv"
        self._mined = Location.of(folder / "mined.parquet")  # The certainty of its mined entries.
        self._left_out: LeftOut = {}
        settings = _as_trained(settings, folder)
        self._langs = settings.source_lang, settings.target_lang

        # Three views of the data, each narrower: the user's corpus, what is left of it once the entity test
        # set is held out, and that with the dictionary that `prepare` collects from it.
        tests = (*settings.exclude, *settings.test_source, *settings.test_target)
        self._whole = replace(settings, exclude=tests, try_entries=0, method="plain")
        self._training = self._whole
        if settings.holdout:
            train, test = (
                [str(self.held_out / f"{part}.{lang}") for lang in self._langs] for part in ("train", "test")
            )
            self._training = replace(_on(self._whole, train), exclude=(*tests, *test))
        self._prepared = replace(self._training, **_only(self._dictionary))

    def model(self, run: Run) -> ModelFolder:
        return ModelFolder(self.folder / run.name / "model")

    def trained(self) -> list[str]:
        """The names of all runs in the folder that have a checkpoint."""
        return sorted(
            path.parent.name for path in self.folder.glob("*/model") if ModelFolder(path).has_trained
        )

    def _settings(self, run: Run) -> ExperimentSettings:
        return self._prepared if run.seed is None else replace(self._prepared, seed=run.seed)

    def prepare(self, spark: SparkSession) -> None:
        """Hold out the entity test set, then collect the dictionary from what remains."""
        whole, work = self._whole, self.folder / "work"
        names = _only(whole.names, whole.dictionary_encoding) if whole.names else {}
        if whole.holdout:
            self._hold_out(_job(spark, whole, self.held_out, "prepare", **names))
            names = names or _only(self.held_out / heldout.DICTIONARY)
        if set(whole.arms) != {"baseline"} or not names:
            self._collect(_job(spark, self._training, work, "prepare"))
        self._count(
            _job(spark, self._training, work, "prepare", **names or _only(self._dictionary)), self.names
        )
        self._left_out = self._omissions(spark)

    def _omissions(self, spark: SparkSession) -> LeftOut:
        """The real pairs that `augment` leaves out. No arm has them, so that all compare."""
        has_names = self._dictionary.exists()
        job = _job(spark, self._prepared if has_names else self._training, self.folder / "work", "prepare")
        work, given = job.work, self._with_certainties(job).inputs
        corpus, contradicted = screen(work, read_corpus(work, given.reading), given.exclusions), []
        if has_names and given.settings.teach:
            found = collect_dictionary(work, corpus, given)
            entries = found.dictionary.read(SCHEMA)
            contradicted = contradicted_lines(
                work, corpus, entries, found.mentions, found.diversity, given.langs
            )
        return leave_out(work, corpus, contradicted).left_out

    def _with_certainties(self, job: Job) -> Job:
        if self._mined.exists():
            job.inputs.glossary.entries[:] = _as_mined(job.inputs.glossary.entries, self._mined)
        return job

    def encode(self, spark: SparkSession, run: Run) -> None:
        log.info("%-11s %s", "arm", run.name)
        method, settings, model = run.arm.removesuffix("-ours"), self._settings(run), self.model(run)
        left_out = (
            self._left_out if run.arm in BEFORE_BASELINE else {}
        )  # The others' files lack them already.
        if run.arm not in BEFORE_BASELINE:
            settings = _on(settings, self._corpus(spark, run))
        if run != BASELINE:
            settings = replace(settings, subwords=(str(self.model(BASELINE).subwords),))
        settings = replace(settings, method=method if method in RIVALS else "plain")
        claim(model.path, ModelFolder.RECIPE)
        encode_corpus(spark, check_training(settings, model), settings, model, left_out)

    def _remember(self, name: str, key: str) -> None:
        write_recipe(self.folder / RECIPE, read_recipe(self.folder / RECIPE) | {name: key})

    def _recall(self, name: str) -> str | None:
        """None too in a folder from before that was kept."""
        return read_recipe(self.folder / RECIPE).get(name)

    def _collect(self, job: Job) -> None:
        """Once an arm has trained on the dictionary, it stays, whatever a later release would mine."""
        s, given = job.settings, [list(job.inputs.digests.get(name, {}).values()) for name in _GLOSSARIES]
        # A folder of release 0.2 was mined with no limit by default.
        key, older = (
            fingerprint(given, s.mine, s.min_count, s.tagger, limit, s.aligner)
            for limit in (s.tagger_limit, s.tagger_limit if s.changed("tagger_limit") else None)
        )
        trained = [name for name in self.trained() if not name.startswith("baseline")]
        if not (trained and self._dictionary.exists()):
            mined = [entry for entry in self._count(job, self._dictionary) if entry.mined]
            self._mined.write_table(to_table(mined).select(["source", "target", "certainty"]))
            self._remember("dictionary", key)
        elif not (stored := self._recall("dictionary")):
            now, then = (
                {(plain(name[0]), plain(name[1])) for name in names}
                for names in (job.inputs.glossary.entries, names_in_sheet(self._dictionary.read_bytes()))
            )
            if s.mine or now != then:
                log.warning(
                    "%s was trained on %s. All arms go on with that, whatever --dictionary and mining would give.",
                    trained[0],
                    self._dictionary,
                )
        elif stored not in (key, older):
            raise EntaugError(
                f"{self.folder / trained[0]} was trained with another --dictionary, or other settings for mining. "
                f"Choose another --output, or delete {' and '.join(trained)} there."
            )

    def _hold_out(self, job: Job) -> None:
        """As in the paper, the test sentences of a name come on top of those that it needs to be mined."""
        settings = job.settings
        dictionary = list(job.inputs.digests.get("dictionary", {}).values())
        corpus = read_corpus(job.work, job.inputs.reading)
        spare = _TO_BE_MINED if settings.min_count == "auto" else settings.min_count
        key = fingerprint(corpus.key, dictionary, settings.seed, spare)
        stored = self._recall("held_out")
        if not (stored and (self.held_out / heldout.NAMES).exists()):
            log.info("%s", holdout.run(job, spare))
            self._remember("held_out", key)
        elif stored != key:
            raise EntaugError(
                f"{self.held_out} was drawn with another corpus, dictionary, --seed or --min-count. "
                "Choose another --output."
            )

    @staticmethod
    def _count(job: Job, file: Path) -> list[Entry]:
        try_models(job)
        corpus = screen(job.work, read_corpus(job.work, job.inputs.reading), job.inputs.exclusions)
        found = collect_dictionary(job.work, corpus, job.inputs)
        counted = found.counted_entries()
        Location.of(file).write(counted_bytes(counted))
        return [entry for entry, _ in counted]

    def _corpus(self, spark: SparkSession, run: Run) -> list[Location]:
        version = self._augment(spark, run if run.arm in _ABLATIONS else run.of("ours"))
        if run.arm == "control":
            return self._control(spark, run, version)
        return [version / f"train.{lang}" for lang in self._langs]

    def _control(self, spark: SparkSession, run: Run, ours: Location) -> list[Location]:
        job = _job(spark, self._settings(run), self.folder / run.name / "corpus", "prepare")
        files = [job.output.folder / f"train.{lang}" for lang in self._langs]
        key, matched = entities_used(ours).digest(), self._recall(run.name)
        if not (self.model(run).has_trained and all(file.exists() for file in files)):
            repeat_own_pairs(job, ours, self.model(BASELINE).subwords, files, self._left_out)
            self._remember(run.name, key)
        elif not matched:
            log.warning(
                "An earlier release matched %s in pairs, not subwords, to `ours` as it was then. "
                "Delete %s to match it anew.",
                run.name,
                self.folder / run.name,
            )
        elif matched != key:
            raise EntaugError(
                f"{self.folder / run.name} was matched to another corpus of {run.of('ours').name}. Delete it too."
            )
        return files

    def _augment(self, spark: SparkSession, run: Run) -> Location:
        baseline = {"model": str(self.model(run.of("baseline")).checkpoint), "subwords": (), "model_data": ""}
        changes: dict[str, Any] = {} if self._prepared.model else baseline
        changes |= _ABLATIONS.get(run.arm, {})
        job = _job(spark, self._settings(run), self.folder / run.name / "corpus", "augment", **changes)
        users = map(run.of, _FROM_OURS if run.arm == "ours" else [run.arm])
        trained = [one.name for one in users if self.model(one).has_trained]
        if not (job.previous and trained):
            with self._with_certainties(job).at_work():
                return job.output.folder / augment.run(job).manifest["path"]

        # The corpus that a model was trained on stays as it is.
        shaping = job.settings.affecting(Affects.SYNTHETIC).items()
        before = _recorded(job.previous)
        changed = [flag(name) for name, value in shaping if before[name] != value]
        digests = job.previous["inputs"]["dictionary"], job.inputs.digests["dictionary"]
        changed += ["--dictionary"] if set(digests[0].values()) != set(digests[1].values()) else []
        model, earlier = job.inputs.scorer.files, job.previous["inputs"]["models"]
        if model.files and model.key not in earlier.values():
            changed.append("--model" if self._prepared.model else "baseline")
        if changed:
            raise EntaugError(
                f"{self.folder / trained[0]} was trained with another {changed[0]}. "
                f"Choose another --output, or delete {' and '.join(trained)} there."
            )
        return job.output.folder / job.previous["path"]
