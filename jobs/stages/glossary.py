"""Stage: whether the user's entries meet the corpus as they should. New names are fine, a misread file is not."""

from collections import Counter
from functools import partial

import numpy as np
import pyarrow.compute as pc

from entaug.jobs.runtime.needs import Matching
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.entries import Entry, entity_id, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.formats.glossaries.headings import may_be_header
from entaug.lib.languages import language
from entaug.lib.method import entities
from entaug.lib.storage.cache import Stage
from entaug.udfs.mentions import count_misread

_ENTRIES_TRIED = 100_000
_BY_CHANCE = 1  # So many mentions the other way round prove nothing.


def check_glossary(
    work: Workspace,
    corpus: Corpus,
    glossary: Glossary,
    diversity: Stage,
    how: Matching,
    checks_languages: bool,
) -> None:
    if not glossary.entries:
        return
    given, first = to_table(glossary.entries), glossary.entries[0]
    counts = entities.look_up(diversity.read(entities.CONTEXTS), given["entity"], "count", 0)
    found = pc.sum(counts).as_py()
    # A name that is the same in both languages matches either way round.
    translated = pc.sum(counts.filter(pc.not_equal(given["source"], given["target"]))).as_py() or 0
    if translated * 100 <= corpus.size:
        tried = [entry[:2] for entry in glossary.entries[:: len(given) // _ENTRIES_TRIED + 1]]
        ((backwards, caseless, is_backwards),) = run_each(
            work.spark, partial(count_misread, tried, how.langs), corpus.blocks[:1]
        )
        if _scripts_are_swapped(glossary.entries, how.langs):
            raise EntaugError(
                "The glossary's source and target look swapped: each is in the other's script. "
                "Swap its columns, or name them in a header."
            )
        if backwards > 2 * translated + _BY_CHANCE:
            raise EntaugError(
                f"The dictionary's source and target look swapped: it has {translated} mentions as it is, and at "
                f"least {backwards} the other way round. Swap its columns, or name them in a header."
            )
        if caseless > 2 * found + _BY_CHANCE and all(
            f"{source}{target}".islower() for source, target in tried
        ):
            raise EntaugError(
                f"The dictionary's {len(given):,} entries are in lower case, and the corpus is not: they have "
                f"{found} mentions, and would have {caseless} with their capitals. Write them as the corpus does."
            )
        if is_backwards and checks_languages and backwards >= translated:
            raise EntaugError(
                f"The glossary's source and target look swapped: its sources read as {how.langs[1]}, and its targets "
                f"as {how.langs[0]}. Swap its columns. If all is right, pass --check-languages false."
            )
    is_seen = counts[given["entity"].index(entity_id(*first[:2])).as_py()].as_py()
    if not (glossary.has_header or is_seen) and may_be_header(*first[:2], how.langs):
        raise EntaugError(
            f"The dictionary's first row, {first.source} → {first.target}, may be a header. If it is one, call its "
            "columns source and target. If it is an entry, add that header above it."
        )
    if not (glossary.has_header or is_seen) and 2 * np.count_nonzero(counts) > len(given):
        work.progress.warn(
            "first_row_not_in_corpus",
            f"The dictionary's first row, {first.source} → {first.target}, is not in the corpus, unlike most others. "
            "If it is a header, call its columns source and target.",
        )
    taught = Counter(entry.source for entry in glossary.entries if entry.taught)
    if rivals := [name for name, count in taught.items() if count > 1]:
        work.progress.warn(
            "several_translations_taught",
            f"{len(rivals):,} names are taught with several translations, and nothing in their hosts tells which "
            f"is meant: {', '.join(rivals[:10])}.",
        )
    if not (found or all(entry.taught for entry in glossary.entries)):
        work.progress.warn(
            "dictionary_matches_nothing",
            "No entry of the dictionary matches the corpus, so all are swapped into other names' sentences. "
            "If some should match, check the languages, letter case and encodings.",
        )


def _scripts_are_swapped(entries: list[Entry], langs: tuple[str, str]) -> bool:
    """Where only one language has capitals, its column shows itself even if the corpus has none of the names."""
    cased = [language(code).cased for code in langs]
    with_case = [
        sum(text.lower() != text.upper() for text in side) for side in list(zip(*entries, strict=True))[:2]
    ]
    return (
        cased[0] != cased[1]
        and with_case[cased.index(False)] > with_case[cased.index(True)] + len(entries) / 2
    )
