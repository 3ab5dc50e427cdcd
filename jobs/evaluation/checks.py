"""`entaug evaluate` with no reference: what the source and a glossary can tell about new text."""

from typing import Any

from entaug.conf.declaring import flag
from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.systems import read_systems, write_missed
from entaug.jobs.runtime.progress import log
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import testset
from entaug.lib.evaluation.unreferenced import check
from entaug.lib.formats.common.language_names import UNKNOWN
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.common.segments import SOURCE, Segments, Wanted
from entaug.lib.formats.given import given_glossary
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.sources import is_catalogue, read_source
from entaug.lib.formats.testsets.xc_translate import holds_questions
from entaug.lib.glossary.direction import refuse_backwards
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.matching.terms import matcher_of
from entaug.lib.storage.location import Location


def check_outputs(s: EvaluateSettings) -> dict[str, Any]:
    if not (s.source or is_catalogue(Location.of(s.hypothesis[0]))):
        raise EntaugError("Missing: --reference or, to check new text, --source.")
    if stray := s.changed("tagger", "lemmas", "ignore_case", "comet", "bleurt", "report"):
        raise EntaugError(f"{flag(stray[0])} needs a --reference.")
    file, named = Location.of(s.source or s.hypothesis[0]), (s.source_lang or UNKNOWN, s.target_lang)
    lines = [line for batch in read_source(file, named) for line in batch]
    texts = [line.text for line in lines]
    order = Segments(file, texts) if holds_questions(file) else read_segments(file, Wanted(SOURCE, named))
    langs = s.source_lang or testset.script_language(texts), s.target_lang
    # A file that lists each line's terms is no glossary for the other lines.
    has_own = any(line.terms for line in lines) and Location.of(s.dictionary) == file
    given = "" if has_own else s.dictionary
    glossary = given_glossary(given, langs, Encoding(s.dictionary_encoding, "--dictionary-encoding"))
    if given and not (glossary.entries or glossary.forbidden):
        raise EntaugError(f"{given} holds no entry, and so would pass any output. Fill it, or leave it out.")
    refuse_backwards(glossary.entries, langs, texts)
    result, to_teach = check(
        lines,
        read_systems(s.hypothesis, order, named, codes=True),
        matcher_of(glossary.entries, langs),
        ForbiddenWords(glossary.forbidden, glossary.entries, langs),
        langs,
    )
    if glossary.entries and not result["entities"]:
        log.warning(f"No entry of {s.dictionary} stands in the source. Check its columns and the languages.")
    if s.missed:
        write_missed(to_teach, Location.of(s.missed))
    return result
