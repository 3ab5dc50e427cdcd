"""The pronoun edits that the source gives ground for, each with the signs from which its probability comes."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref import fitted
from entaug.lib.coref.chains.protagonist import Protagonist
from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.chains.resolver import Resolution
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import FORMS
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair import cautions
from entaug.lib.coref.repair.allowance import Allowance, is_ruled_out
from entaug.lib.coref.repair.edits import Translations, Weights
from entaug.lib.coref.repair.slots import PronounSlot, slot_of

# The weights of a logistic regression on the signs; from `benchmarks.coref_fit`.
CALIBRATION: dict[str, float] = fitted.table("repair", "calibration")
_OTHER_SEX = {"he": "she", "she": "he"}
_LIKELY = 0.4
_MOST = 5.0  # In log-odds.
_CLEAR = 1.0  # The margin, in log-odds, from which an edit shows that the system mistakes this entity.


class Proposal(NamedTuple):
    slots: list[PronounSlot]  # A sentence's pronouns for one entity change together.
    entity: Referent
    reading: str
    signs: dict[str, float]

    @property
    def probability(self) -> float:
        return 1 / (1 + math.exp(-sum(CALIBRATION.get(name, 0.0) * x for name, x in self.signs.items())))


def propose(
    links: Resolution,
    main: Protagonist,
    sentences: Sequence[Parse],
    found: Mapping[Mention, Translations],
    given: Collection[Mention],
    weights: Weights,
) -> Iterator[Proposal]:
    slots = [one for m, link in links.items() if (one := slot_of(m, link, found.get(m, ())))]
    allowance, words = Allowance(links, sentences, slots, given, main.entity), _Usage(slots)
    spared = cautions.Cautions(found)
    groups: dict[tuple[int, str, Referent], list[PronounSlot]] = defaultdict(list)
    for slot in sorted(slots, key=lambda slot: (slot.mention.sentence, slot.case != "subject")):
        groups[slot.mention.sentence, slot.old, slot.link.entity].append(slot)

    bearers: dict[str, set[Referent]] = defaultdict(set)  # The people of each sex who are subjects by name.
    for one in {link.entity for link in links.values() if link.entity.is_named_as_subject}:
        for sex in _OTHER_SEX:
            if one.readings[sex] >= _LIKELY:
                bearers[sex].add(one)

    drafts, allowed = [], set()
    for (number, old, entity), group in groups.items():
        reading, margin = _best(group[0], weights)
        group = [slot for slot in group if slot.form(reading) and not spared.spares(slot, entity, reading)]
        if not group or not _is_grounded(group[0], entity, reading, margin):
            continue
        first = group[0]
        is_seen = allowance.in_sentence(first, entity)
        # Whoever the last sentence's `he` may mean, this one's may too.
        is_open = allowance.before(first, entity, (number - 1, old, entity) in allowed)
        if is_open or (is_seen and first.case == "subject"):
            allowed.add((number, old, entity))
        if not is_seen:
            group = [slot for slot in group if not allowance.has_recipient(slot, entity)]
            drafts.append((group, entity, reading, margin, is_open))

    # A system that has plainly mistaken someone is guessing, so its word for them elsewhere is no choice.
    caught = Counter(
        (entity, group[0].old)
        for group, entity, _, margin, is_open in drafts
        if not is_open and margin >= _CLEAR
    )
    for group, entity, reading, margin, is_open in drafts:
        first = group[0]
        if is_open and not (first.old in _OTHER_SEX and caught[entity, first.old]):
            continue
        change = _change(first, reading)
        signs = {
            change: 1.0,
            "margin": margin,
            "rival": len(bearers[first.old]) > (entity in bearers[first.old]),
            "ruled out": is_ruled_out(first),
            "bound": allowance.is_bound(first) or first.mention in given,
            "open": is_open,
            "link": first.link.certainty - 1,
            "not in the source": first.mention.kind != "dropped" and first.mention.start >= first.mention.end,
            "object": first.case == "object",
            "quoted": "quoted" in first.mention.traits,
            "told apart": words.in_sentence[first.mention.sentence, reading] > 0 and first.old in _OTHER_SEX,
        }
        if reading in _OTHER_SEX:
            share = main.share if entity is main.entity else 0.0
            signs |= {
                "sex": min(_MOST, abs(entity.female)) - _MOST,
                "one clue": len(entity.evidence(reading)) == 1,
                "conflict": min(_MOST, entity.against(reading)),
                "main person": share,
                "guessed": (first.mention in main.guessed) * (1 - share),
            }
        if reading == _OTHER_SEX.get(first.old):
            before, after = words.of_entity[entity, first.old], words.of_entity[entity, reading]
            signs["mostly right"] = after / (before + after + 1)
        yield Proposal(group, entity, reading, {name: float(x) for name, x in signs.items() if x})


class _Usage:
    """How often the translation has each reading."""

    def __init__(self, slots: Sequence[PronounSlot]) -> None:
        self.in_sentence = Counter((slot.mention.sentence, slot.old) for slot in slots)
        self.of_entity = Counter((slot.link.entity, slot.old) for slot in slots)


def _best(slot: PronounSlot, weights: Weights) -> tuple[str, float]:
    """The best reading but the present one, and its log-odds against that one."""
    scores = slot.scores(weights)
    best = max((reading for reading in FORMS if not slot.fits(reading)), key=scores.__getitem__)
    # With no word there, the rivals are the other words that could be supplied.
    rival = sum(score for one, score in scores.items() if (slot.fits(one) if slot.old else one != best))
    return best, min(_MOST, math.log(scores[best] / rival))


def _is_grounded(slot: PronounSlot, entity: Referent, reading: str, margin: float) -> bool:
    """Some words of the source must speak for the new reading."""
    if margin <= 0 or (not slot.old and reading == "it"):
        return False
    if reading == "they":
        # For a `he`, the verb and its antecedent must both be plural, at the start of both sentences.
        is_plain = (
            slot.mention.plural
            and entity.plural
            and entity.is_described
            and slot.at == slot.mention.start == 0
            and slot.mention.kind == "dropped"
        )
        return bool(is_plain if slot.old in _OTHER_SEX else slot.mention.plural or entity.plural)
    chances = entity.readings
    return bool(entity.evidence(reading)) and chances[reading] == max(chances.values())


def _change(slot: PronounSlot, reading: str) -> str:
    if not slot.old:
        return "insertion"
    if slot.case == "relative":
        return "relative"
    if reading == _OTHER_SEX.get(slot.old):
        return f"{slot.old} to {reading}"
    return {"it": "to thing", "they": "to plural"}.get(reading, "to person")
