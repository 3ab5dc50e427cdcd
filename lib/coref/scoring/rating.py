"""Human evaluation: each system's translation of a mention is wrong, acceptable or identical."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from entaug.lib.coref.analysis.analyser import Text
from entaug.lib.coref.chains.resolver import chains_of, resolve
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.mentions.spanish import find_mentions
from entaug.lib.coref.parsing.syntax import Parse, Parser
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.judging import Judges, agreement, answered, tally, with_agreement
from entaug.lib.evaluation.results import text_table
from entaug.lib.formats.testsets.answers import Answer
from entaug.lib.hashing import fingerprint, hash64
from entaug.lib.storage.location import Location

RATINGS = ("wrong", "acceptable", "identical")
RATING = Answer("rating", RATINGS)
COLUMNS = ("context", "source", "reference", "translation")
_CONTEXT = 2  # Sentences.


class Row(NamedTuple):
    id: str
    cells: list[str]
    systems: list[
        int
    ]  # Those with this translation. It is rated once, so that equal outputs get equal ratings.


class RatingKey(NamedTuple):
    systems: list[str]
    rows: dict[str, list[int]]

    def to_bytes(self) -> bytes:
        content = {"format_version": 1, "systems": self.systems, "mentions": self.rows}
        return json.dumps(content, indent=1, ensure_ascii=False).encode()


def read_key(data: bytes) -> RatingKey | None:
    """None for any other file, such as the key of a comparison."""
    try:
        content = json.loads(data)
        return RatingKey(list(content["systems"]), {id: list(own) for id, own in content["mentions"].items()})
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def draw_rows(texts: Iterable[Text], parse: Parser, size: int, seed: int) -> list[Row]:
    """For random mentions of chains, a row for each different translation, all in a random order."""
    drawn = []
    for number, text in enumerate(texts):
        sentences = parse(text.source)
        links = resolve([mention for at, own in enumerate(sentences) for mention in find_mentions(own, at)])
        for mention in (mention for entity in chains_of(links) for mention in entity.mentions):
            place = f"{number} {mention.place}"
            drawn.append(
                (
                    hash64(place, seed),
                    place,
                    text,
                    _bracketed(sentences[mention.sentence], mention),
                    mention.sentence,
                )
            )
    if not drawn:
        raise EntaugError("The source mentions no entity twice, so there is nothing to rate.")
    rows = []
    for _, place, text, source, at in sorted(drawn, key=lambda one: one[:2])[:size]:
        *outputs, reference = (own[at] for own in text.translations)
        context = " ".join(text.source[max(0, at - _CONTEXT) : at])
        for output in dict.fromkeys(outputs):
            systems = [system for system, own in enumerate(outputs) if own == output]
            id = f"m{fingerprint(seed, place, source, output)[:12]}"
            rows.append(Row(id, [context, source, reference, output], systems))
    return sorted(rows)


def _bracketed(sentence: Parse, mention: Mention) -> str:
    start, end = mention.characters(sentence)
    return (
        sentence.text[:start]
        + (f"[{sentence.text[start:end]}]" if end > start else "[∅] ")
        + sentence.text[end:]
    )


def ratings(key: RatingKey, sheet: Location) -> dict[str, str]:
    """Each answered row's rating, from the whole word or its first letter."""
    meanings = {word: own for own in RATINGS for word in (own, own[0])}
    return answered(sheet, RATING, key.rows, lambda _, word: meanings.get(word))


def count(key: RatingKey, judges: Judges) -> dict[str, Any]:
    def table(sheets: Sequence[Mapping[str, str]]) -> dict[str, dict[str, int]]:
        return {
            name: tally(
                (own.get(id) for own in sheets for id, systems in key.rows.items() if at in systems), RATINGS
            )
            for at, name in enumerate(key.systems)
        }

    sheets = {name: table([own]) for name, own in judges.items()}
    return {"sheets": sheets, "ratings": table(list(judges.values())), **agreement(key.rows, judges)}


def as_text(result: dict[str, Any]) -> str:
    systems = result["ratings"]
    rows = [[one.capitalize(), *(own[one] for own in systems.values())] for one in (*RATINGS, "unanswered")]
    return with_agreement(text_table(rows, ["", *systems]), result, "rows")
