"""The settings of `entaug evaluate` and `entaug judge`."""

from dataclasses import dataclass

from entaug.conf.declaring import Declared, codec, documents, number, setting, switch, text, texts
from entaug.conf.settings import Seeded


@dataclass(frozen=True, kw_only=True)
class Printing(Declared):
    json: bool = setting(False, switch, "", "print JSON instead of a table")


@dataclass(frozen=True, kw_only=True)
class EvaluateSettings(Printing, Seeded):
    hypothesis: tuple[str, ...] = setting(
        (), texts, "F", "each system's output, as text, SGM or a catalogue; the first is the baseline"
    )
    reference: tuple[str, ...] = setting(
        (),
        texts,
        "F",
        "references, of which the first gives the entities; with none, outputs are checked against --source",
    )
    source: str = setting(
        "", text, "F", "the source, so that only a name that it has counts; a catalogue is its own"
    )
    target_lang: str = setting("", text, "CODE", "the language of the outputs, such as en")
    source_lang: str = setting("", text, "CODE", "the language of the source; else only its script is used")
    dictionary: str = setting("", text, "F", "the names to look for; entities.tsv also gives training counts")
    dictionary_encoding: str = setting("utf-8", codec, "NAME", "the dictionary's encoding")
    holdout: str = setting("", text, "DIR", "the output of `entaug holdout`, as the test set")
    tagger: str = setting("", text, "NAME", "find the reference's names with this Hugging Face NER model")
    lemmas: bool = setting(False, switch, "", "retry a missed entity on lemmas")
    ignore_case: bool = setting(False, switch, "", "score as if all were in lower case")
    comet: str = setting("", text, "MODEL", "add COMET, such as Unbabel/wmt22-comet-da")
    bleurt: str = setting("", text, "MODEL", "add BLEURT, such as lucadiliello/BLEURT-20")
    report: str = setting("", text, "F.html", "also write a page with the missed names and their sentences")
    missed: str = setting("", text, "F.tsv", "also write the names that the last system missed, for --teach")
    documents: str = setting(
        "",
        documents,
        "[lines|F]",
        "also measure consistency in each document: those between blank lines, each line, or by a file of ids",
    )
    aligner: str = setting("bert", text, "NAME", "for --documents: bert, a Hugging Face encoder, or hmm")
    wavering: str = setting(
        "", text, "F.tsv", "also write the terms that waver in the last system, as a glossary"
    )
    fail_under: float = setting(
        0.0,
        number(float, 0, 100),
        "PERCENT",
        "exit with 1 if the last system's entity accuracy, or its share of fault-free lines, is below this",
    )


@dataclass(frozen=True, kw_only=True)
class ExportSettings(Seeded):
    hypothesis: tuple[str, ...] = setting((), texts, "F", "the outputs of the two systems")
    source: str = setting("", text, "F", "the source, to show to the judges")
    reference: str = setting("", text, "F", "the reference, to show to the judges")
    output: str = setting("", text, "F", "the sheet: a new .xlsx or .csv file")
    sentences: int = setting(200, number(int, 1), "N", "how many")
    mentions: bool = setting(False, switch, "", "rate Spanish mentions instead, for any number of systems")
    documents: str = setting("", text, "F", "with --mentions, a document id for each line")


@dataclass(frozen=True, kw_only=True)
class CountSettings(Printing):
    key: str = setting("", text, "F", "the key that `export` wrote")
    sheet: tuple[str, ...] = setting((), texts, "F", "each judge's sheet, as .xlsx or CSV")
