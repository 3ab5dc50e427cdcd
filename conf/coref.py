"""The settings of `entaug coref`."""

from dataclasses import dataclass

from entaug.conf.declaring import Declared, choice, number, setting, switch, text, texts
from entaug.conf.evaluation import Printing
from entaug.conf.settings import Seeded


@dataclass(frozen=True, kw_only=True)
class _Source(Declared):
    source: str = setting("", text, "F", "the documents: a sentence a line, or SGM")
    documents: str = setting("", text, "F", "a document id for each line; else a blank line ends a document")
    resolver: str = setting(
        "builtin", choice("builtin", "stanza"), "NAME", "what finds the chains: builtin or stanza"
    )


@dataclass(frozen=True, kw_only=True)
class _Analysed(_Source):
    chains: str = setting(
        "", text, "F", "the source's chains, if you have them: CoNLL-2012, CorefUD or JSON lines"
    )
    aligner: str = setting("bert", text, "NAME", "bert, a Hugging Face encoder, or hmm for no download")


@dataclass(frozen=True, kw_only=True)
class RepairSettings(_Analysed):
    hypothesis: str = setting("", text, "F", "the translation, line for line")
    nbest: str = setting("", text, "F", "or n-best lists, from Moses, Marian or fairseq")
    model: str = setting("", text, "NAME|PATH", "or a Hugging Face or CTranslate2 model, to make the lists")
    model_prefix: str = setting(
        "", text, "TEXT", "put before each sentence, such as 'translate Spanish to English: '"
    )
    beam: int = setting(4, number(int, 2), "N", "the length of those lists")
    input: str = setting("", text, "F", "or, on Spark: Parquet or JSON lines with a document in each row")
    master: str = setting("", text, "URL", "the Spark master, for --input; else local[*]")
    output: str = setting("", text, "DIR", "the folder for the translation, the edits and the report")
    method: str = setting("edit", choice("edit", "rerank", "both"), "M", "edit, rerank, or both in turn")
    weights: str = setting(
        "",
        text,
        "C,E,T",
        "weights of link probability, agreement and n-best frequency, which sum to 1; else equal",
    )
    model_weight: float = setting(
        0.3, number(float, 0), "X", "of the model's score in re-ranking; 0 ignores it"
    )
    min_probability: float = setting(0.8, number(float, 0, 1), "P", "how sure a pronoun edit must be")
    nouns: bool = setting(False, switch, "", "also give a chain's nouns one translation")


@dataclass(frozen=True, kw_only=True)
class DocumentScoreSettings(_Analysed, Printing, Seeded):
    hypothesis: tuple[str, ...] = setting((), texts, "F", "each system's output; the first is the baseline")
    reference: str = setting("", text, "F", "the reference; without it, only similarity is scored")


@dataclass(frozen=True, kw_only=True)
class ResolveSettings(_Source):
    source_lang: str = setting("es", choice("es", "en"), "CODE", "their language: es or en")
    output: str = setting("", text, "F", "the chains, as JSON lines")


@dataclass(frozen=True, kw_only=True)
class ChainScoreSettings(Printing):
    key: str = setting("", text, "F", "gold chains: CoNLL-2012, CorefUD or JSON lines")
    response: str = setting("", text, "F", "a resolver's chains, on the same tokens")
