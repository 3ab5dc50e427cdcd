"""How a name would be used, where the corpus does not show it: from its form, and from the corpus's nouns."""

import json
from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from entaug.lib.languages.language import Language
from entaug.lib.languages.nouns import Nouns
from entaug.lib.method.swaps.guests import kind_of_entry
from entaug.lib.rows import rows_of


def nouns_of(language: Language, sentences: Iterable[str], names: Iterable[str]) -> Nouns:
    """A word that starts one name in lower case is a common noun in the others too."""
    heads = (head for name in names if (head := name.partition(" ")[0]).islower())
    return Nouns((use for sentence in sentences for use in language.nouns_in(sentence)), heads)


def guessed_usage(entities: pa.Table, languages: tuple[Language, Language], nouns: list[Nouns]) -> list[str]:
    """The column `usage`, with guesses on each side that has no vote on its article."""
    found = []
    for source, target, tag, usage in rows_of(entities, "source", "target", "tag", "usage"):
        names, kind, sides = (source, target), kind_of_entry(source, target, tag), json.loads(usage)
        for at, votes in enumerate(sides):
            if not any(vote.startswith("article:") for vote in votes):
                votes |= Counter(
                    languages[at].guessed_cues(names[at], names[1 - at], kind, nouns[at]).split()
                )
        found.append(json.dumps(sides, sort_keys=True))
    return found
