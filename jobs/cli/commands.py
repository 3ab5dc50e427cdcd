"""Every command: its help, its settings, and the function that runs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from entaug.conf import coref, evaluation, names, translation
from entaug.conf.declaring import Declared
from entaug.conf.experiments import ExperimentSettings, TrainingSettings
from entaug.conf.finetuning import FinetuneSettings
from entaug.conf.settings import CorpusSettings, FindSettings, HoldoutSettings, Settings

Kind = TypeVar("Kind", bound=Declared)


@dataclass(frozen=True)
class Command:
    help: str
    settings: type[Declared]
    # In entaug.jobs, as `module:function`, so that a command imports Spark or torch only if it needs them.
    # It takes the settings, and returns what to print.
    function: str
    needs_spark: bool = False
    hidden: tuple[str, ...] = ()  # Settings of its groups that the command sets itself.
    own_help: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # A flag's metavar and help.

    @property
    def names(self) -> list[str]:
        return [one.name for one in fields(self.settings) if one.name not in self.hidden]


def read_settings(kind: type[Kind], given: Mapping[str, Any]) -> Kind:
    """One --config file may serve every command that reads a corpus, and `translate`."""
    is_shared = issubclass(kind, CorpusSettings | translation.TranslateSettings)
    others = [one.name for own in (Settings, FinetuneSettings, ExperimentSettings) for one in fields(own)]
    return kind.read(given, others if is_shared else ())


GROUPS = {
    "judge": "have people compare two systems",
    "coref": "keep entities consistent across a document, from Spanish to English",
}
COMMANDS = {
    "find": Command(
        "find the names that a model gets wrong in a corpus, for review",
        FindSettings,
        "find:command",
        needs_spark=True,
        own_help={
            "model": ("NAME|PATH|URL", "a Hugging Face or CTranslate2 model, or an OpenAI-compatible server")
        },
    ),
    "augment": Command(
        "add training pairs for the names that are hard, or that a model gets wrong",
        Settings,
        "augment:command",
        needs_spark=True,
    ),
    "prepare": Command(
        "only find the names and their mentions, for `score`", Settings, "score:prepare", needs_spark=True
    ),
    "score": Command(
        "only score the names with --model, for `augment`; the one part that gains from a GPU",
        Settings,
        "score:score",
        needs_spark=True,
    ),
    "finetune": Command(
        "teach a Hugging Face model a glossary, or the names that it gets wrong, and measure it before and after",
        FinetuneSettings,
        "finetuning.command:command",
        needs_spark=True,
        own_help={
            "output": ("DIR", "for the model and its report; a rerun goes on where it stopped"),
            "model": ("NAME|PATH", "a Hugging Face translation model or causal language model"),
            "teach": ("F", "the glossary: source, target and optionally tag; else the names that it misses"),
            "dictionary": ("F", "the corpus's own names, whose sentences serve as hosts; else mined"),
        },
    ),
    "preview": Command(
        "show one name's entry, scores and pairs, or why it has none",
        names.PreviewSettings,
        "names.preview:command",
    ),
    "glossary": Command(
        "make a glossary from Wikidata or GeoNames", names.GlossarySettings, "names.glossary:command"
    ),
    "train": Command(
        "train a fairseq model on a corpus",
        TrainingSettings,
        "experiments.train:train",
        needs_spark=True,
        hidden=("model_data",),
        own_help={
            "output": ("DIR", "the model's folder; a rerun goes on where it stopped"),
            "subwords": ("F", "a SentencePiece model to use; else one is learned"),
            "dictionary": ("F", "the names for a rival --method; else mined"),
        },
    ),
    "translate": Command(
        "translate with your model and a glossary",
        translation.TranslateSettings,
        "translating.command:command",
    ),
    "experiment": Command(
        "train with and without augmentation, and compare the results",
        ExperimentSettings,
        "experiments.experiment:run",
        needs_spark=True,
        hidden=("method", "try_entries"),
        own_help={
            "output": ("DIR", "the experiment's folder; a rerun goes on where it stopped"),
            "model": ("NAME|PATH", "the model that scores difficulty, if not the baseline"),
        },
    ),
    "evaluate": Command(
        "score translations, and find the names that they get wrong",
        evaluation.EvaluateSettings,
        "evaluation.evaluate:command",
    ),
    "holdout": Command(
        "split a corpus into five test sentences a name, and the rest",
        HoldoutSettings,
        "holdout:command",
        needs_spark=True,
        own_help={"output": ("DIR", "a folder of its own for the training and test files")},
    ),
    "judge export": Command(
        "write a blind, shuffled sheet, and its key", evaluation.ExportSettings, "evaluation.judge:export"
    ),
    "judge count": Command(
        "count the answers of filled sheets, with Scott's pi",
        evaluation.CountSettings,
        "evaluation.judge:count",
    ),
    "coref repair": Command(
        "correct the pronouns and nouns of translated documents",
        coref.RepairSettings,
        "coref.repair:command",
    ),
    "coref evaluate": Command(
        "score translated documents: APT, ANT, BLEU and similarity",
        coref.DocumentScoreSettings,
        "coref.files:evaluate_files",
    ),
    "coref resolve": Command(
        "find the chains of documents", coref.ResolveSettings, "coref.chains:resolve_file"
    ),
    "coref score": Command(
        "score chains against gold ones: MUC, B³ and CEAF", coref.ChainScoreSettings, "coref.chains:score"
    ),
}
