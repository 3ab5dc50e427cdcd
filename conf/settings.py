"""The Spark job's settings, in groups that other commands use too. Each has its type, default and help here, once."""

import math
from dataclasses import dataclass
from typing import Literal

from entaug.conf.declaring import (
    Affects,
    Declared,
    choice,
    codec,
    column,
    number,
    one_line,
    or_auto,
    or_none,
    or_word,
    setting,
    switch,
    text,
    texts,
    word,
)

Auto = Literal["auto"]
NOTHING, INPUTS = Affects.NOTHING, Affects.INPUTS
PRECISIONS = ("auto", "fp32", "bf16", "fp16", "int8")
FACTORS = ("uniform", "difficulty", "diversity", "both")


@dataclass(frozen=True, kw_only=True)
class Seeded(Declared):
    seed: int = setting(1, number(int, 0, 2**63 - 1), "N", "the seed of every draw")


@dataclass(frozen=True, kw_only=True)
class RunSettings(Seeded):
    """The run"""

    output: str = setting("", text, "OUT", "the folder for versions and cached stages", NOTHING)
    master: str = setting("", text, "URL", "a Spark master, or sc://HOST for Connect; else local[*]", NOTHING)


@dataclass(frozen=True, kw_only=True)
class CorpusSettings(Declared):
    """The corpus"""

    source: str = setting(
        "", text, "F", "the source side, a sentence a line: a file, glob or folder", NOTHING
    )
    target: str = setting("", text, "F", "the target side, line for line", NOTHING)
    input: str = setting(
        "",
        text,
        "F",
        "both sides in one file: TSV, CSV, JSON lines, Parquet, TMX, XLIFF, OPUS's zip",
        NOTHING,
    )
    table: str = setting("", text, "NAME", "both sides in a table of Spark's catalog", NOTHING)
    source_column: str = setting(
        "", column, "NAME|N", "the table's source column, by name or by number from 1", INPUTS
    )
    target_column: str = setting("", column, "NAME|N", "the table's target column, likewise", INPUTS)
    order_by: str = setting("", text, "NAME", "the column that orders a catalog table or DataFrame", INPUTS)
    source_lang: str = setting("", text, "CODE", "the source language, such as zh", INPUTS)
    target_lang: str = setting("", text, "CODE", "the target language, such as en", INPUTS)
    encoding: str = setting("utf-8", codec, "NAME", "the corpus's encoding", INPUTS)
    check_languages: bool = setting(
        True, switch, "", "stop if a side, or what --model writes, is not in its language", NOTHING
    )


@dataclass(frozen=True, kw_only=True)
class DictionarySettings(Declared):
    """The dictionary"""

    dictionary: str = setting(
        "", text, "F", "a table of source, target and optionally tag; else mined", NOTHING
    )
    dictionary_encoding: str = setting("utf-8", codec, "NAME", "the dictionary's encoding", INPUTS)
    mine: bool = setting(False, switch, "", "add mined entries to --dictionary or --teach", INPUTS)
    min_count: int | Auto = setting(
        "auto",
        or_auto(number(int, 1)),
        "N",
        "the fewest mentions of a mined entry; auto takes any that is sure enough",
        INPUTS,
    )
    tagger: str = setting(
        "auto",
        text,
        "NAME",
        "what gives names their NER tags: auto, builtin (no download) or a Hugging Face NER model",
        INPUTS,
    )
    tagger_limit: int | None = setting(
        3000,
        or_none(number(int, 1)),
        "N",
        "the most mined entries that the NER model reads, or none; a classifier learns the rest from those",
        INPUTS,
    )
    aligner: str = setting("hmm", text, "NAME", "hmm (no download), bert or a Hugging Face encoder", INPUTS)
    alignments: str = setting("", text, "F", "your own word alignments, in Pharaoh format", NOTHING)


@dataclass(frozen=True, kw_only=True)
class TeachingSettings(Declared):
    """What to teach"""

    teach: str = setting(
        "", text, "F", "a dictionary of names that must get pairs, in the corpus or not", NOTHING
    )
    teach_pairs: int = setting(
        10, number(int, 1, 1_000_000), "N", "the fewest pairs of each, whatever the budget"
    )


@dataclass(frozen=True, kw_only=True)
class ReviewSettings(Declared):
    """What to correct, and what to keep out"""

    review: str = setting(
        "", text, "F", "the decisions that the report saved; they hold for all later runs in OUT", NOTHING
    )
    reject: str = setting(
        "", text, "F", "entries or names to keep out of this run and all later ones in OUT", NOTHING
    )
    exclude: tuple[str, ...] = setting(
        (), texts, "F", "test or validation files, whose sentences are left out", NOTHING
    )


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Declared):
    """The translation model"""

    model: str = setting(
        "",
        text,
        "NAME|PATH",
        "a Hugging Face, fairseq or CTranslate2 model, or a server's URL; else difficulty is estimated",
        INPUTS,
    )
    model_prefix: str = setting("", text, "TEXT", "text that the model needs before each source")
    prompt: str = setting(
        "",
        text,
        "TEXT",
        "for chat files and language models; it may hold {source}, {source_lang} and {target_lang}",
    )
    precision: str = setting(
        "auto", choice(*PRECISIONS), "P", "auto, fp32, bf16, fp16 or, on a CPU, int8, for --model"
    )
    try_entries: int = setting(
        3000,
        number(int, 0),
        "N",
        "the most entries that --model is tried on in sentences, the hardest first; 0 scores names alone",
        INPUTS,
    )


@dataclass(frozen=True, kw_only=True)
class ModelFileSettings(Declared):
    """The files of a fairseq or CTranslate2 model"""

    model_data: str = setting(
        "", text, "NAME|DIR", "where the model's dict.LANG.txt or tokenizer is, if not with it", INPUTS
    )
    subwords: tuple[str, ...] = setting(
        (), texts, "F", "a fairseq model's spm.model or BPE codes; two files for source and target", INPUTS
    )


@dataclass(frozen=True, kw_only=True)
class ServerSettings(Declared):
    """A model behind an OpenAI-compatible endpoint"""

    served_model: str = setting(
        "", text, "NAME", "the model to ask for, if the server at --model has several", INPUTS
    )
    concurrency: int = setting(
        8, number(int, 1, 256), "N", "the most requests that each process or Spark task has open", NOTHING
    )


@dataclass(frozen=True, kw_only=True)
class SizeSettings(Declared):
    """How many new mentions each name gets"""

    n: int = setting(350, number(int, 0, 1_000_000), "N", "new mentions for a name whose factor is 1")
    dose: int = setting(20, number(int, 0, 1_000_000), "N", "the fewest new mentions of a name that gets any")
    budget: float | Auto | None = setting(
        "auto",
        or_auto(or_none(number(float, 0))),
        "SHARE",
        "the most synthetic pairs, as a share of the corpus, or none; auto caps their words instead",
    )
    word_budget: float = setting(
        0.25, number(float, 0), "SHARE", "with --budget auto, the most new words, as a share of the corpus's"
    )
    names_per_pair: int = setting(
        6, or_word("auto", 6, number(int, 1, 20)), "N", "the most names swapped in one host"
    )
    floor: float = setting(
        math.log(2), number(float, 0.001), "C", "a lower bound on diversity, in difficulty / diversity"
    )
    window: int = setting(3, number(int, 1, 100), "N", "the tokens on each side that make a context")
    factors: str = setting(
        "both",
        or_word("auto", "both", choice(*FACTORS)),
        "F",
        "what sizes go by: uniform, difficulty, diversity or both",
    )
    caution: float = setting(
        4.0, number(float, 0, 100), "X", "a mined entry's size is multiplied by its certainty to this power"
    )
    short_hosts: float = setting(
        0.15,
        number(float, 0.01, 1),
        "SHARE",
        "draw from this share of the hosts: those with the fewest words for each name",
    )


@dataclass(frozen=True, kw_only=True)
class OutputSettings(Declared):
    """The training files"""

    format: str = setting(
        "text", word, "NAME", "of the training files: text, tsv, jsonl, chat or parquet", INPUTS
    )
    originals: float = setting(
        1.0, number(float, 0, 1), "SHARE", "the share of the real pairs to write; 0 for none"
    )
    synthetic_tag: str = setting("", one_line, "TEXT", "put before each synthetic source, such as <syn>")
    shuffle: bool = setting(False, switch, "", "shuffle the training files, by --seed")
    shards: bool = setting(False, switch, "", "write the corpus in shards, which versions share", INPUTS)


@dataclass(frozen=True, kw_only=True)
class VersionSettings(Declared):
    """Versions"""

    keep: int = setting(3, number(int, 1), "N", "how many versions to keep", NOTHING)
    max_shrink: float | None = setting(
        0.2,
        or_none(number(float, 0, 1)),
        "SHARE",
        "fail if the corpus or dictionary shrinks by more; or none",
        NOTHING,
    )
    json: bool = setting(False, switch, "", "print the summary as JSON", NOTHING)


@dataclass(frozen=True, kw_only=True)
class FindSettings(
    VersionSettings,
    ServerSettings,
    ModelFileSettings,
    ModelSettings,
    ReviewSettings,
    DictionarySettings,
    CorpusSettings,
    RunSettings,
):
    """Those of `entaug find`."""


@dataclass(frozen=True, kw_only=True)
class Settings(OutputSettings, SizeSettings, TeachingSettings, FindSettings):
    """Those of `entaug augment`."""


@dataclass(frozen=True, kw_only=True)
class HoldoutSettings(DictionarySettings, CorpusSettings, RunSettings):
    """Those of `entaug holdout`."""
