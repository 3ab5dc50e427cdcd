"""How a name would be used, where the corpus does not show it: from its form, and from the corpus's nouns."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping

import pyarrow as pa

from entaug.lib.entries import PER, WORK
from entaug.lib.languages.language import Language
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.slots import DESCRIBED, TITLE
from entaug.lib.method.swaps.borrowing import kind_of_entry
from entaug.lib.rows import rows_of
from entaug.lib.text.view import plain


def nouns_of(language: Language, sentences: Iterable[str], names: Iterable[str]) -> Nouns:
    """A word that starts one name in lower case is a common noun in the others too."""
    heads = (head for name in names if (head := name.partition(" ")[0]).islower())
    return Nouns((use for sentence in sentences for use in language.nouns_in(sentence)), heads)


def shows_article(votes: Mapping[str, int]) -> bool:
    return any(
        vote.startswith("article:") or (vote.startswith("form:") and vote[-1] != "?") for vote in votes
    )


def guessed_usage(entities: pa.Table, languages: tuple[Language, Language], nouns: list[Nouns]) -> list[str]:
    """The column `usage`, with guesses on each side that has no vote on its article."""
    found = []
    for source, target, tag, usage, count, taught in rows_of(
        entities, "source", "target", "tag", "usage", "count", "taught"
    ):
        names, kind, sides = (source, target), kind_of_entry(source, target, tag), json.loads(usage)
        is_open = any(
            own.has_noun_genders and not shows_article(votes)
            for own, votes in zip(languages, sides, strict=True)
        )
        # One that the corpus lacks may as well be a film or a country, which take no article.
        if is_open and (count or (kind == WORK and not taught)) and _is_described(names, kind, languages):
            cues = [
                own.described_cues(name, known)
                for own, name, known in zip(languages, names, nouns, strict=True)
            ]
            sides = [Counter([TITLE] if None in cues else [DESCRIBED, *str(own).split()]) for own in cues]
        elif taught or not count:
            for at, votes in enumerate(sides):
                if not any(vote.startswith("article:") for vote in votes):
                    votes |= Counter(
                        languages[at].guessed_cues(names[at], names[1 - at], kind, nouns[at]).split()
                    )
        found.append(json.dumps(sides, sort_keys=True))
    return found


def _is_described(names: tuple[str, str], kind: str, languages: tuple[Language, Language]) -> bool:
    """Whether it has a common word that is translated: Magic Wand and Lake Vrug, but not Sir Alric or Neuseeland."""
    at = int(languages[0].capitalizes_nouns or not languages[0].cased)  # The side whose lexicon can tell.
    own, other = (languages[side].words(plain(names[side]).lower()) for side in (at, 1 - at))
    if names[at].islower() or own == other:
        return False
    has_article = any(map(languages[at].is_article, own)) or any(map(languages[1 - at].is_article, other))
    if has_article or kind == WORK:
        return True
    is_common = morphology(languages[at]).is_common
    common = [word for word in own if is_common(word) and word not in (*other, *languages[at].titles)]
    return own[-1] in common or (bool(common) and kind != PER and len(other) > 1)
