"""A document's main person, whose sex is decided from all of its clues at once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.chains.resolver import Link, Resolution
from entaug.lib.coref.mentions.mention import Clue, Mention, by_sentence
from entaug.lib.coref.mentions.spanish_agreement import may_be_of_a_thing
from entaug.lib.coref.mentions.spanish_roles import roles
from entaug.lib.coref.parsing.syntax import Parse

_PLAIN = 2.0  # The log-odds from which clues show a sex, and keep their bearer apart from the other sex.
_SEEMS = Clue("the translation", 3.0)
_MOST = 0.5  # The share of the personal subjects that makes someone the main person.


class Protagonist(NamedTuple):
    entity: Referent | None = None  # A text about many people has none.
    share: float = 0.0  # Of the subjects that are people.
    guessed: frozenset[Mention] = (
        frozenset()
    )  # The resolver had these with no one, or with a passing mention.


def gather(
    links: Resolution,
    sentences: Sequence[Parse],
    seem_people: Collection[Mention],
    given: Collection[Mention],
) -> tuple[Resolution, Protagonist]:
    """Joins the person who is most often a subject with the pronouns that have no better antecedent.

    The mentions in `given` are those of the user's chains, and stay in them.
    """
    told: dict[Mention, list[Clue]] = defaultdict(list)
    for mention, clue in _roles(links, sentences, seem_people):
        told[mention].append(clue)
    someone = [m for m in links if m not in given and (m in seem_people or m in told or m.person > _PLAIN)]
    kept = _of_unclear_subjects(links, told)
    clues = {
        m: {clue.words: clue for clue in (*told.get(m, ()), *m.clues)}.values()
        for m in _unlinked(someone, links)
        if m not in kept
    }
    sexes = {m: sum(clue.female for clue in own) for m, own in clues.items()}
    for mention in (m for m in told if m not in sexes):
        _teach(links[mention].entity, told[mention], links[mention].certainty)

    subjects = Counter(
        entity
        for m, (entity, *_) in links.items()
        if _is_subject(m) and m not in sexes and entity.described_as_person > 0 and not entity.plural
    )
    lead = _lead(subjects, sexes, told)
    joining = _joining(lead, sexes)
    own = (subjects[lead] if lead else 0) + sum(map(_is_subject, joining))
    total = subjects.total() + sum(map(_is_subject, sexes))
    share = own / total if total else float(bool(joining))
    guessed = frozenset(joining if share >= _MOST else ())
    for mention in (m for m in told if m in sexes and m not in guessed):
        _teach(links[mention].entity, told[mention], links[mention].certainty)
    if share < _MOST:
        return links, Protagonist()

    main = lead or Referent()
    left = dict.fromkeys(links[m].entity for m in joining if links[m].entity is not main)
    for entity in left:
        entity.keep([m for m in entity.mentions if m not in guessed])
    _teach(main, [_SEEMS, *(clue for m in joining for clue in clues[m])], 1.0)
    main.mentions, main.plural = (
        sorted(dict.fromkeys([*main.mentions, *joining]), key=lambda m: m.place),
        False,
    )
    vanished = {entity for entity in left if not entity.is_described}
    joined = {
        m: _relinked(link, main if m in guessed else link.entity, main, vanished) for m, link in links.items()
    }
    return joined, Protagonist(main, share, guessed)


def _unlinked(someone: Sequence[Mention], links: Resolution) -> list[Mention]:
    # Spanish writes out a subject pronoun where the subject changes: `no estudió piano, como ella quería`.
    dropped = {m.sentence: m.place for m in reversed(someone) if m.kind == "dropped"}
    return [
        m
        for m in someone
        if _is_unlinked(m, links[m])
        and not (m.kind == "pronoun" and _is_subject(m) and dropped.get(m.sentence, m.place) < m.place)
    ]


def _of_unclear_subjects(links: Resolution, told: Collection[Mention]) -> set[Mention]:
    """The `su` of `Sánchez defendió su plan` stays with Sánchez, though nothing shows who that is."""
    subjects: dict[tuple[int, object], list[int]] = defaultdict(list)
    for m, link in links.items():
        if (
            m.is_nominal
            and _is_subject(m)
            and not (m in told or m.plural or abs(link.entity.female) >= _PLAIN)
        ):
            subjects[m.sentence, m.clause].append(m.head)
    return {
        m
        for m in links
        if m.kind == "possessive"
        and any(m.governor != head < m.head for head in subjects[m.sentence, m.clause])
    }


def _lead(
    subjects: Counter[Referent], unlinked: Mapping[Mention, float], told: Collection[Mention]
) -> Referent | None:
    """None if the text is about someone whom it never names. `unlinked` has the log-odds that each is a woman."""
    sex, nameless = sum(unlinked.values()), [m for m in unlinked if _is_subject(m)]

    def may_lead(one: Referent) -> bool:
        named = [m for m in one.mentions if m.is_nominal and _is_subject(m)]
        if one.is_kin or all(m.outer_clause is not None for m in named):
            return False
        if _differ(one.female, sex):
            return subjects[one] > len(nameless)
        # Someone else was the subject first, and the text neither says who this one is nor comes back to them.
        is_late = bool(nameless) and nameless[0].sentence < named[0].sentence
        is_passing = (
            is_late and len(named) == 1 and named[0] not in told and "introduced" not in named[0].traits
        )
        return not is_passing or one.female * sex >= _PLAIN**2

    def standing(one: Referent) -> tuple[int, int]:
        """By its names and nouns first: the resolver may have given it anyone's pronouns."""
        named = [m for m in one.mentions if m.is_nominal and _is_subject(m)]
        return len(named) + any("introduced" in m.traits for m in named), subjects[one]

    return max(filter(may_lead, subjects), key=standing, default=None)


def _joining(lead: Referent | None, unlinked: Mapping[Mention, float]) -> list[Mention]:
    """The `lo` of `Ana lo denunció` is not Ana, nor is the `su` of `su socia Ana`."""
    sex = lead.female if lead and abs(lead.female) >= _PLAIN else sum(unlinked.values())
    named = [m for m in (lead.mentions if lead else ()) if m.is_nominal]
    acts, heads = (
        {(m.sentence, m.clause) for m in named if _is_subject(m)},
        {(m.sentence, m.head) for m in named},
    )
    return [
        m
        for m, own in unlinked.items()
        if not _differ(own, sex)
        and not (m.role == "object" and (m.sentence, m.clause) in acts)
        and (m.sentence, m.governor) not in heads
    ]


def _is_unlinked(mention: Mention, link: Link) -> bool:
    """Its antecedent is no one, a thing, someone yet to come, or someone whom another sentence has in passing."""
    entity = link.entity
    if mention.is_nominal or mention.kind == "relative" or mention.plural:
        return False
    if not entity.is_described or entity.described_as_person <= 0 or entity.plural:
        return True
    if mention.sentence < min(entity.described_in):
        return True
    clauses = entity.described_in.get(mention.sentence, set())
    # Nor is the subject of `junto con Luis, fundó…` Luis.
    return not entity.is_named_as_subject and not clauses - (
        {mention.clause} if _is_subject(mention) else set()
    )


def _is_subject(mention: Mention) -> bool:
    return mention.role == "subject" and mention.kind != "relative"


def _differ(first: float, second: float) -> bool:
    return first * second < 0 and min(abs(first), abs(second)) >= _PLAIN


def _teach(entity: Referent, clues: Sequence[Clue], certainty: float) -> None:
    for clue in clues:
        entity.weigh(Clue(clue.words, clue.person * certainty, clue.female * certainty))


def _relinked(link: Link, entity: Referent, main: Referent, vanished: Collection[Referent]) -> Link:
    """The chances of the antecedents that have become the main person add up. A person is no thing's pronoun."""
    chances: dict[Referent | None, float] = defaultdict(float)
    is_moved = entity is not link.entity
    for one, chance in ((link.entity, link.certainty), *link.rivals):
        is_no_one = one is None or one.person <= 0 or not one.is_named_as_subject
        is_main = (one in vanished and one is not entity) or (is_moved and is_no_one)
        chances[main if is_main else one] += chance
    return Link(entity, chances.pop(entity, 0.0), tuple(chances.items()))


def _roles(
    links: Resolution, sentences: Sequence[Parse], seem_people: Collection[Mention]
) -> Iterator[tuple[Mention, Clue]]:
    """A role goes to the last subject before it, else to the first, if that may be a person."""
    for sentence, mentions in zip(sentences, by_sentence(links, len(sentences)), strict=True):
        subjects = [m for m in mentions if m.role == "subject"]
        for at, clue in roles(sentence) if subjects else ():
            subject = next((m for m in reversed(subjects) if m.start <= at), subjects[0])
            if subject.is_nominal or subject.kind == "relative":
                is_someone = links[subject].entity.person + (clue.person if subject.name else 0) > 0
            else:
                is_someone = subject in seem_people or clue.person > 0
            is_about_another = sentence[at].lower == "como" and any(
                m.role == "object" and subject.start <= m.start < at and (m.kind == "pronoun" or m.person > 0)
                for m in mentions
            )
            if is_someone and not (
                subject.plural or is_about_another or may_be_of_a_thing(sentence, at, clue)
            ):
                yield subject, clue
