"""`entaug evaluate --documents`: whether one thing keeps one word."""

from itertools import groupby
from typing import Any

from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.systems import read_systems
from entaug.lib.coref.parsing.spacy_parser import SpacyParser
from entaug.lib.documents.consistency import COLUMNS, consistency
from entaug.lib.documents.grouping import in_documents
from entaug.lib.documents.loading import check_documents
from entaug.lib.documents.reading import recurring_phrases
from entaug.lib.evaluation.results import shown, text_table
from entaug.lib.formats.common.segments import SOURCE, Wanted
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.sources import SourceLine
from entaug.lib.languages import language
from entaug.lib.method.missed import missed_bytes
from entaug.lib.models.aligners import find_aligner, load_aligner
from entaug.lib.storage.location import Location

_TERMS_SHOWN = 15


def add_consistency(s: EvaluateSettings, result: dict[str, Any]) -> str:
    """Adds it to each system of the result, and returns it as tables."""
    langs = s.source_lang, s.target_lang
    source = read_segments(Location.of(s.source), Wanted(SOURCE, langs))
    lines = in_documents(list(map(SourceLine, source.texts)), s.documents, source)
    sentences, recurring = SpacyParser("en")(source.texts), []
    for _, run in groupby(
        range(len(lines)), lambda at: (at,) if lines[at].document is None else lines[at].document
    ):
        own = list(run)
        for phrases in recurring_phrases([sentences[at] for at in own]):
            recurring.append([phrase._replace(sentence=own[phrase.sentence]) for phrase in phrases])
    languages = language(langs[0]), language(langs[1])
    align = load_aligner(find_aligner(s.aligner), languages, None, "auto")
    systems = result["systems"]
    for system, outputs in zip(systems, read_systems(s.hypothesis, source, langs).values(), strict=True):
        system |= consistency(sentences, outputs, recurring, align, languages)
    if len(systems) == 1:
        result["consistency"] = systems[0]["consistency"]
    if s.wavering:
        Location.of(s.wavering).write(missed_bytes(systems[-1]["wavering"], COLUMNS))
    return _as_text(systems)


def check_settings(s: EvaluateSettings) -> None:
    s.require("source", "source_lang")
    check_documents((s.source_lang, s.target_lang))


def _as_text(systems: list[dict[str, Any]]) -> str:
    labels = {"consistency": "Later mentions with the first one's word, %", "differing": "Those with another"}
    rows = [[label, *(shown(system[key]) for system in systems)] for key, label in labels.items()]
    parts, wavering = (
        [text_table(rows, ["", *(system["name"] for system in systems)])],
        systems[-1]["wavering"],
    )
    if wavering:
        rows = [
            [row["line"], row["source"], row["target"], row["others"][:60]] for row in wavering[:_TERMS_SHOWN]
        ]
        parts.append(text_table(rows, ["Line", f"Wavers in {systems[-1]['name']}", "Mostly", "Also"]))
    if len(wavering) > _TERMS_SHOWN:
        parts.append(f"--wavering F.tsv lists all {len(wavering):,}, as a glossary to review.")
    return "\n\n".join(parts)
