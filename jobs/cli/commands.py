"""Every command: its help, its settings, and the function that runs it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from entaug.conf import coref, evaluation, names, translation
from entaug.conf.declaring import Declared
from entaug.conf.settings import FinetuneSettings, Settings, TrainingSettings


@dataclass(frozen=True)
class Command:
    help: str
    settings: type[Declared]
    # In entaug.jobs, as `module:function`, so that a command imports Spark or torch only if it needs them.
    # It takes the settings, and returns what to print.
    function: str
    needs_spark: bool = False
    flags: str = ""  # The settings that are flags, if not all. A --config file may hold the others too.
    own_help: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # A flag's metavar and help.

    @property
    def names(self) -> list[str]:
        return [one.name for one in fields(self.settings) if not self.flags or one.name in self.flags.split()]


_CORPUS = (
    "source target input table source_column target_column order_by "
    "source_lang target_lang encoding check_languages"
)
_NAMES = "dictionary dictionary_encoding min_count tagger aligner"
_DICTIONARY = f"{_NAMES} mine"
_NOT_FOR_EXPERIMENTS = (
    "method",
    "shards",
    "max_shrink",
    "json",
    "try_entries",
    "keep",
    "format",
    "originals",
    "shuffle",
    "synthetic_tag",
)

GROUPS = {
    "judge": "have people compare two systems",
    "coref": "keep entities consistent across a document, from Spanish to English",
}
COMMANDS = {
    "augment": Command(
        "write a corpus in which hard and narrowly seen names have more contexts",
        Settings,
        "augment:command",
        needs_spark=True,
    ),
    "prepare": Command(
        "only find the names and their mentions, for `score`", Settings, "score:prepare", needs_spark=True
    ),
    "score": Command(
        "only score the names with --model, for `augment`; the one part that needs a GPU",
        Settings,
        "score:score",
        needs_spark=True,
    ),
    "finetune": Command(
        "teach a Hugging Face model a glossary, or the names that it gets wrong, and measure it before and after",
        FinetuneSettings,
        "training.finetune:command",
        needs_spark=True,
        flags=f"{_CORPUS} {_NAMES} teach teach_pairs reject exclude model model_prefix "
        "prompt precision try_entries max_names real_pairs test_pairs learning_rate rank output seed master",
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
        "training.train:train",
        needs_spark=True,
        flags=f"{_CORPUS} {_DICTIONARY} output seed master subwords preset steps fairseq fairseq_args method",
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
        TrainingSettings,
        "training.experiment:run",
        needs_spark=True,
        flags=" ".join(one.name for one in fields(TrainingSettings) if one.name not in _NOT_FOR_EXPERIMENTS),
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
        Settings,
        "holdout:command",
        needs_spark=True,
        flags=f"{_CORPUS} {_DICTIONARY} output seed master",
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
        "documents.repair:command",
    ),
    "coref evaluate": Command(
        "score translated documents: APT, ANT, BLEU and similarity",
        coref.DocumentScoreSettings,
        "documents.files:evaluate_files",
    ),
    "coref resolve": Command(
        "find the chains of documents", coref.ResolveSettings, "documents.chains:resolve_file"
    ),
    "coref score": Command(
        "score chains against gold ones: MUC, B³ and CEAF", coref.ChainScoreSettings, "documents.chains:score"
    ),
}
