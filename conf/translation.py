"""The settings of `entaug translate`."""

from dataclasses import dataclass

from entaug.conf.declaring import choice, codec, documents, number, setting, switch, text, texts
from entaug.conf.settings import PRECISIONS, ServerSettings

STREAM = "-"  # In place of a file: standard input or output.


@dataclass(frozen=True, kw_only=True)
class TranslatorSettings(ServerSettings):
    """Those that Python takes too."""

    model: str = setting(
        "",
        text,
        "NAME|DIR",
        "a Hugging Face model, a CTranslate2 folder, a server's URL, or the --output of `finetune` or `train`",
    )
    source_lang: str = setting("", text, "CODE", "the source language, such as en, unless the model says it")
    target_lang: str = setting("", text, "CODE", "the target language, likewise")
    dictionary: str = setting("", text, "F", "the glossary: a table of source, target and optionally tag")
    dictionary_encoding: str = setting("utf-8", codec, "NAME", "the glossary's encoding")
    documents: str = setting(
        "",
        documents,
        "[lines|F]",
        "keep gender and words consistent in each document: those between blank lines, each line, or by a file of ids",
    )
    model_prefix: str = setting("", text, "TEXT", "text that the model needs before each source")
    prompt: str = setting(
        "", text, "TEXT", "for a language model, with {source}, {source_lang} and {target_lang}"
    )
    check_languages: bool = setting(True, switch, "", "stop if the model does not write the target language")
    beam: int = setting(4, number(int, 1, 100), "N", "the width of the search")
    precision: str = setting(
        "auto",
        choice(*PRECISIONS),
        "P",
        "fp32, bf16, fp16 or int8; auto is int8 on a CPU if a test shows no loss, or a CTranslate2 folder's own",
    )
    model_data: str = setting(
        "", text, "NAME|DIR", "a CTranslate2 model's Hugging Face tokenizer, if not in its folder"
    )
    subwords: tuple[str, ...] = setting(
        (), texts, "F", "or its SentencePiece model; two files for source and target"
    )
    fairseq: str = setting(
        "", text, "DIR", "for a model from `train`: your fairseq environment; else one is created"
    )


@dataclass(frozen=True, kw_only=True)
class TranslateSettings(TranslatorSettings):
    source: str = setting(
        STREAM, text, "F", "text, JSON lines with `terms`, .po or XLIFF; - is standard input"
    )
    output: str = setting(STREAM, text, "F", "a line for each, or the filled catalogue; - is standard output")
    spark: bool = setting(False, switch, "", "translate on Spark's executors")
    master: str = setting("", text, "URL", "with --spark: a master, or sc://HOST for Connect; else local[*]")
