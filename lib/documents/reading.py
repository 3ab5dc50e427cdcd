"""What an English document says across its sentences: whom each is about, what its `it` means, and what recurs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.chains.resolver import Resolution, resolve
from entaug.lib.coref.mentions.english import find_mentions
from entaug.lib.coref.mentions.mention import Mention, by_sentence
from entaug.lib.coref.parsing.english_forms import THIRD_PERSON
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.languages import people

HE, SHE = "he", "she"
_SURE, _SURE_AMONG_BOTH = 0.5, 0.8  # Of a pronoun's link.
_FEW_THINGS = 2
_AGAINST = 3.0  # In log-odds.
_MAY_BE_SOMEONE = -1.5  # In log-odds. The parser takes many a bare surname for a firm.


class Phrase(NamedTuple):
    """A name or noun phrase, without its article and adjectives."""

    sentence: int
    start: int
    end: int
    base: str  # In the singular, and with a capital only if it is a name.
    is_plural: bool = False


class Person(NamedTuple):
    """The one whom a sentence is about."""

    text: str
    sex: str
    evidence: str  # The words that show it.


class Threads(NamedTuple):
    people: dict[int, Person]  # By sentence.
    antecedents: dict[int, Phrase]  # Of a sentence's `it`, where that is in an earlier one.
    recurring: list[list[Phrase]]


def read_document(sentences: Sequence[Parse]) -> Threads:
    links = resolve([one for number, own in enumerate(sentences) for one in find_mentions(own, number)])
    mentions_of = by_sentence(links, len(sentences))
    mains = [_main_person(*own, links) for own in zip(sentences, mentions_of, strict=True)]
    # Where a document has both sexes, a wrong link may give someone the wrong one.
    is_mixed = {HE, SHE} <= set(map(_shown_sex, links))
    about: dict[int, Person] = {}
    antecedents, sexes = {}, _sexes(links, mains, is_mixed)
    for number, (mentions, main) in enumerate(zip(mentions_of, mains, strict=True)):
        if main and (known := sexes.get(links[main].entity)) and _is_surely_meant(main, links, is_mixed):
            # A cue would also reach anyone of the other sex in the sentence.
            is_alone = set(map(_shown_sex, mentions)) <= {"", known[0]}
            about |= {number: Person(main.text, *known)} if is_alone else {}
        if antecedent := _antecedent(mentions, mentions_of[number - 1] if number else (), links):
            antecedents[number] = _place(sentences[antecedent.sentence], antecedent)
    return Threads(about, antecedents, _recurring(sentences, links))


def recurring_phrases(sentences: Sequence[Parse]) -> list[list[Phrase]]:
    return _recurring(
        sentences, [one for number, own in enumerate(sentences) for one in find_mentions(own, number)]
    )


def _recurring(sentences: Sequence[Parse], mentions: Iterable[Mention]) -> list[list[Phrase]]:
    places: dict[str, list[Phrase]] = defaultdict(list)
    for mention in mentions:
        if mention.is_nominal and (place := _place(sentences[mention.sentence], mention)).base[1:]:
            places[place.base] += [place] * place.base[0].isalpha()
    return [own for own in places.values() if own[1:]]


def _place(sentence: Parse, mention: Mention) -> Phrase:
    if mention.kind == "name":
        return Phrase(mention.sentence, *mention.characters(sentence), mention.text)
    head, first = sentence[mention.head], mention.head
    while (
        first
        and sentence[first - 1].dep == "compound"
        and first - 1 in sentence.subtree(mention.head, "compound")
    ):
        first -= 1
    words = [
        word.text if word.pos == "PROPN" else word.lower for word in sentence.words[first : mention.head]
    ]
    is_plural = head.plural and head.lemma != head.lower
    base = " ".join([*words, head.lemma if is_plural else head.lower])
    return Phrase(mention.sentence, sentence[first].start, head.end, base, is_plural)


def _shown_sex(mention: Mention) -> str:
    """By a pronoun, a title or a noun such as `actress`. Never by a first name."""
    if mention.is_nominal:
        return "" if mention.plural else {"f": SHE, "m": HE}.get(people.ENGLISH.get(mention.noun, ""), "")
    return own if (own := THIRD_PERSON.get(mention.text.lower(), "")) in (HE, SHE) else ""


def _sexes(
    links: Resolution, mains: Sequence[Mention | None], is_mixed: bool
) -> dict[Referent, tuple[str, str]]:
    """Each entity whose mentions all show one sex, with the first that does."""
    shown: dict[Referent, dict[str, Mention]] = defaultdict(dict)
    sure, strays = _SURE_AMONG_BOTH if is_mixed else _SURE, []  # Pronouns for someone not yet named.
    for mention, (entity, certainty, _) in links.items():
        if sex := _shown_sex(mention):
            if certainty >= sure:
                shown[entity].setdefault(sex, mention)
            has_bearer = entity.described_as_person > _MAY_BE_SOMEONE and entity.is_named_as_subject
            if not (is_mixed or mention.is_nominal or (has_bearer and certainty >= sure)):
                strays.append((sex, mention))
    adopted: dict[Referent, dict[str, Mention]] = defaultdict(dict)
    for sex, stray in strays:
        following = (one for one in mains[stray.sentence : stray.sentence + 2] if one and one.is_nominal)
        bearer = next((links[one].entity for one in following if links[one].entity not in shown), None)
        # A first name may forbid a guess, though it makes none.
        if bearer and bearer.against(sex) < _AGAINST:
            adopted[bearer].setdefault(sex, stray)
    return {
        entity: (
            sex,
            f"“{mention.noun if mention.is_nominal else mention.text}” in sentence {mention.sentence + 1}",
        )
        for entity, own in (shown | adopted).items()
        for sex, mention in own.items()
        if len(own) == 1
    }


def _is_surely_meant(mention: Mention, links: Resolution, is_mixed: bool) -> bool:
    """Each `the President` is tied to the one before, and so is only as sure as the first was."""
    alike = [
        one
        for one in links[mention].entity.mentions
        if mention.kind == one.kind == "noun" and one.noun == mention.noun
    ]
    least = min(links[one].certainty for one in (mention, *alike))
    return least >= (_SURE_AMONG_BOTH if is_mixed else _SURE)


def _main_person(sentence: Parse, mentions: Sequence[Mention], links: Resolution) -> Mention | None:
    """The first subject that may be a known person, or else the only person whom the sentence names."""
    someone = [
        one
        for one in mentions
        if not one.plural
        and one.kind != "relative"
        and (_is_someone(one, links) or _has_a_role(one, sentence))
    ]
    if subjects := [one for one in someone if one.role == "subject"]:
        return min(subjects, key=lambda one: (one.outer_clause is not None, one.start))
    nominal = [one for one in someone if one.is_nominal]
    return nominal[0] if len({links[one].entity for one in nominal}) == 1 else None


def _is_someone(mention: Mention, links: Resolution) -> bool:
    least = _MAY_BE_SOMEONE if mention.role == "subject" else 0
    is_known = mention.kind != "noun" or "definite" in mention.traits
    return is_known and max(mention.person, links[mention].entity.person) > least


def _has_a_role(mention: Mention, sentence: Parse) -> bool:
    """As in `Tittel is a lawyer`, where the parser may not have seen a name."""
    roles = sentence.child_words(sentence[mention.head].head, "attr", "oprd")
    return mention.role == "subject" and mention.is_nominal and not roles.isdisjoint(people.ENGLISH)


def _antecedent(mentions: Sequence[Mention], before: Sequence[Mention], links: Resolution) -> Mention | None:
    """Of an `it` that nothing in its own sentence precedes. `before` are the mentions of the sentence before."""
    first = next((one for one in mentions if one.person < 0), None)
    if not (first and first.text.lower() == "it"):
        return None
    things = [one for one in before if one.kind == "noun" and one.person < 0]
    entity, certainty, _ = links[first]
    if entity.is_described:
        return next((one for one in things if links[one].entity is entity and certainty >= _SURE), None)
    # The resolver leaves most of these alone. After a sentence of few things, it is the newest, or else the subject.
    likely = [one for one in things if not one.plural and one.role in ("subject", "object")]
    best = max(likely, key=lambda one: ("definite" not in one.traits, one.role == "subject"), default=None)
    return best if len(things) <= _FEW_THINGS else None
