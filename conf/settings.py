"""The settings of the main job and of training: each one's type, default and help, once."""

import math
from dataclasses import dataclass, fields
from typing import Any, Literal

from entaug.conf.declaring import (
    Bearing,
    Declared,
    choice,
    choices,
    codec,
    column,
    number,
    numbers,
    one_line,
    or_auto,
    or_none,
    setting,
    switch,
    text,
    texts,
    word,
)

Auto = Literal["auto"]
NONE, INPUTS = Bearing.NONE, Bearing.INPUTS
FACTORS = ("uniform", "difficulty", "diversity", "both")


@dataclass(frozen=True, kw_only=True)
class Settings(Declared):
    source: str = setting("", text, "F", "the source side, a sentence a line: a file, glob or folder", NONE)
    target: str = setting("", text, "F", "the target side, line for line", NONE)
    input: str = setting(
        "", text, "F", "both sides in one file: TSV, CSV, JSON lines, Parquet, TMX, XLIFF, OPUS's zip", NONE
    )
    table: str = setting("", text, "NAME", "both sides in a table of Spark's catalog", NONE)
    source_column: str = setting(
        "", column, "NAME|N", "the table's source column, by name or by number from 1", INPUTS
    )
    target_column: str = setting("", column, "NAME|N", "the table's target column, likewise", INPUTS)
    order_by: str = setting("", text, "NAME", "the column that orders a catalog table or DataFrame", INPUTS)
    source_lang: str = setting("", text, "CODE", "the source language, such as zh", INPUTS)
    target_lang: str = setting("", text, "CODE", "the target language, such as en", INPUTS)
    encoding: str = setting("utf-8", codec, "NAME", "the corpus's encoding", INPUTS)
    check_languages: bool = setting(
        True, switch, "", "stop if a side looks like anything but its language", NONE
    )
    output: str = setting("", text, "OUT", "the folder for versions and cached stages", NONE)

    dictionary: str = setting("", text, "F", "a table of source, target and optionally tag; else mined", NONE)
    dictionary_encoding: str = setting("utf-8", codec, "NAME", "the dictionary's encoding", INPUTS)
    teach: str = setting(
        "", text, "F", "a dictionary of names that must get pairs, in the corpus or not", NONE
    )
    teach_pairs: int = setting(
        10, number(int, 1, 1_000_000), "N", "the fewest pairs of each, whatever the budget"
    )
    reject: str = setting(
        "", text, "F", "entries or names to keep out of this run and all later ones in OUT", NONE
    )
    mine: bool = setting(False, switch, "", "add mined entries to --dictionary or --teach", INPUTS)
    min_count: int | Auto = setting(
        "auto",
        or_auto(number(int, 1)),
        "N",
        "the fewest mentions of a mined entry; auto is 5, or 2 for a sure one in a small corpus",
        INPUTS,
    )
    tagger: str = setting(
        "auto",
        text,
        "NAME",
        "what types names: auto, builtin (no download) or a Hugging Face NER model",
        INPUTS,
    )
    tagger_limit: int | None = setting(
        3000,
        or_none(number(int, 300)),
        "N",
        "the most mined entries that the tagger reads, or none; they teach a classifier",
        INPUTS,
    )
    aligner: str = setting("hmm", text, "NAME", "hmm (no download), bert or a Hugging Face encoder", INPUTS)
    alignments: str = setting("", text, "F", "your own word alignments, in Pharaoh format", NONE)

    model: str = setting(
        "",
        text,
        "NAME|PATH",
        "a Hugging Face, fairseq or CTranslate2 model; else T is an estimate",
        INPUTS,
    )
    model_data: str = setting(
        "", text, "DIR", "the folder of the model's dict.LANG.txt or tokenizer, if not its own", INPUTS
    )
    subwords: tuple[str, ...] = setting(
        (), texts, "F", "a fairseq model's spm.model or BPE codes; two files for source and target", INPUTS
    )
    model_prefix: str = setting("", text, "TEXT", "text that the model needs before each source")
    precision: str = setting(
        "auto", choice("auto", "fp32", "bf16", "fp16"), "P", "auto, fp32, bf16 or fp16, for --model"
    )

    try_entries: int = setting(
        3000,
        number(int, 0),
        "N",
        "the most entries that --model is tried on in their own sentences",
        INPUTS,
    )

    n: int = setting(350, number(int, 0, 1_000_000), "N", "pairs for a name whose factor is 1")
    budget: float | Auto | None = setting(
        "auto",
        or_auto(or_none(number(float, 0))),
        "SHARE",
        "the most synthetic pairs, as a share of the corpus, or none; auto is 0.1, or up to 0.4 of a small one",
    )
    names_per_pair: int | Auto = setting(
        "auto",
        or_auto(number(int, 1, 20)),
        "N",
        "the most names swapped in one host; auto is 1, or 6 in a small corpus with --budget auto",
    )
    floor: float = setting(math.log(2), number(float, 0.001), "C", "the least diversity that divides T")
    window: int = setting(3, number(int, 1, 100), "N", "the tokens on each side that make a context")
    factors: str = setting(
        "auto",
        choice("auto", *FACTORS),
        "F",
        "uniform, difficulty, diversity or both; auto is both, or difficulty in a small corpus "
        "with --budget auto and a mostly mined dictionary",
    )
    caution: float = setting(
        12.0, number(float, 0, 100), "X", "a mined entry's size is multiplied by its certainty to this power"
    )
    short_hosts: float = setting(
        1.0, number(float, 0.01, 1), "SHARE", "draw only from this share of the hosts, the shortest"
    )
    exclude: tuple[str, ...] = setting(
        (), texts, "F", "test or validation files, whose sentences are left out", NONE
    )
    seed: int = setting(1, number(int, 0, 2**63 - 1), "N", "the seed of every draw")

    format: str = setting(
        "text", word, "NAME", "of the training files: text, tsv, jsonl, chat or parquet", INPUTS
    )
    prompt: str = setting(
        "",
        text,
        "TEXT",
        "for chat files and language models; it may hold {source}, {source_lang} and {target_lang}",
    )
    originals: float = setting(
        1.0, number(float, 0, 1), "SHARE", "the share of the real pairs to write; 0 for none"
    )
    synthetic_tag: str = setting("", one_line, "TEXT", "put before each synthetic source, such as <syn>")
    shuffle: bool = setting(False, switch, "", "shuffle the training files, by --seed")
    shards: bool = setting(False, switch, "", "write the corpus in shards, which versions share", INPUTS)
    keep: int = setting(3, number(int, 1), "N", "how many versions to keep", NONE)
    max_shrink: float | None = setting(
        0.2,
        or_none(number(float, 0, 1)),
        "SHARE",
        "fail if the corpus or dictionary shrinks by more; or none",
        NONE,
    )
    json: bool = setting(False, switch, "", "print the summary as JSON", NONE)
    master: str = setting("", text, "URL", "a Spark master, or sc://HOST for Connect; else local[*]", NONE)

    def for_job(self, **changes: Any) -> "Settings":
        """Only the main job's settings, from those of a command that runs it."""
        return Settings(**{one.name: getattr(self, one.name) for one in fields(Settings)} | changes)


RIVALS = ("placeholder", "termmind", "template")
ARMS = ("baseline", "ours", "control", *FACTORS, "lexical", *RIVALS, "template-ours")


@dataclass(frozen=True, kw_only=True)
class TrainingSettings(Settings):
    """Those of `entaug train` and `experiment`."""

    preset: str = setting("small", text, "NAME|F", "how to train: small, base, paper or your own file")
    steps: int = setting(0, number(int, 1), "N", "how many steps, if not the preset's")
    fairseq_args: str = setting(
        "", text, "TEXT", "further flags for fairseq-train: --fairseq-args='--lr 1e-3'"
    )
    fairseq: str = setting("", text, "DIR", "your fairseq environment, or its Python; else one is created")
    method: str = setting("plain", choice("plain", *RIVALS), "M", f"plain, or a rival: {', '.join(RIVALS)}")
    beam: int = setting(4, number(int, 1, 100), "N", "the beam for translating")

    arms: tuple[str, ...] = setting(ARMS[:3], choices(*ARMS), "ARM", f"of {', '.join(ARMS)}")
    seeds: tuple[int, ...] = setting(
        (), numbers(0, 2**63 - 1), "N", "further seeds to train with, beside --seed"
    )
    repeated: tuple[str, ...] = setting(ARMS[:2], choices(*ARMS), "ARM", "the arms that get all of --seeds")
    test_source: tuple[str, ...] = setting((), texts, "F", "each test set's source, as text or SGM")
    test_target: tuple[str, ...] = setting((), texts, "F", "each test set's reference, in the same order")
    holdout: bool = setting(False, switch, "", "also test on five held-out sentences for each name")
    names: str = setting("", text, "F", "the names to hold out and score by; else --dictionary, or else NER")
    parallel: int = setting(1, number(int, 1), "N", "how many arms train at once")


@dataclass(frozen=True, kw_only=True)
class FinetuneSettings(Settings):
    """Those of `entaug finetune`."""

    teach_pairs: int = setting(
        24, number(int, 1, 10_000), "N", "the synthetic pairs that each name is trained on"
    )
    real_pairs: float = setting(
        0.75, number(float, 0, 100), "X", "real pairs for each, which keep the rest as it is"
    )
    max_names: int = setting(300, number(int, 1), "N", "with no --teach, the most missed names to teach")
    test_pairs: int = setting(1000, number(int, 1), "N", "the held-out real pairs that measure BLEU and chrF")
    learning_rate: float = setting(
        0.003, number(float, 0, 1), "X", "of the adapter, which is scaled to each layer"
    )
    rank: int = setting(32, number(int, 1), "N", "of the adapter")
