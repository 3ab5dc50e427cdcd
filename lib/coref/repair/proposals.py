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


class _Draft(NamedTuple):
    slots: list[PronounSlot]
    reading: str
    margin: float
    is_open: bool  # An earlier sentence has someone or something that the system's word suits.


def propose(
    links: Resolution,
    main: Protagonist,
    sentences: Sequence[Parse],
    found: Mapping[Mention, Translations],
    given: Collection[Mention],
    weights: Weights,
) -> Iterator[Proposal]:
    slots = [one for m, link in links.items() if (one := slot_of(m, link, found.get(m, ())))]
    allowance = Allowance(links, sentences, slots, given, main.entity)
    drafts = list(_drafts(slots, allowance, cautions.Cautions(found), weights))
    # A system that has plainly mistaken someone is guessing, so its word for them elsewhere is no choice.
    caught = {
        (d.slots[0].link.entity, d.slots[0].old) for d in drafts if not d.is_open and d.margin >= _CLEAR
    }
    usage = Counter((slot.link.entity, slot.old) for slot in slots)
    subjects = {link.entity for link in links.values() if link.entity.is_named_as_subject}
    bearers = {sex: {who for who in subjects if who.readings[sex] >= _LIKELY} for sex in _OTHER_SEX}

    for group, reading, margin, is_open in drafts:
        first = group[0]
        mention, entity, old = first.mention, first.link.entity, first.old
        if is_open and not (old in _OTHER_SEX and (entity, old) in caught):
            continue
        signs = {
            _change(first, reading): 1.0,
            "margin": margin,
            "ruled out": is_ruled_out(first),
            "bound": allowance.is_bound(first) or mention in given,
            "open": is_open,
            "rival": old in bearers and len(bearers[old]) > (entity in bearers[old]),
            "not in the source": mention.kind != "dropped" and mention.start >= mention.end,
            "object": first.case == "object",
            "quoted": _is_direct_speech(mention, sentences[mention.sentence]),
        }
        if reading in _OTHER_SEX:
            share = main.share if entity is main.entity else 0.0
            signs |= {
                "sex": min(_MOST, abs(entity.female)) - _MOST,
                "conflict": min(_MOST, entity.against(reading)),
                "main person": share,
                "guessed": (mention in main.guessed) * (1 - share),
            }
        if reading == _OTHER_SEX.get(old):
            signs["mostly right"] = usage[entity, reading] / (usage[entity, reading] + usage[entity, old] + 1)
        yield Proposal(group, entity, reading, {name: float(x) for name, x in signs.items() if x})


def _drafts(
    slots: Sequence[PronounSlot], allowance: Allowance, spared: cautions.Cautions, weights: Weights
) -> Iterator[_Draft]:
    groups: dict[tuple[int, str, Referent], list[PronounSlot]] = defaultdict(list)
    for slot in sorted(slots, key=lambda slot: (slot.mention.sentence, slot.case != "subject")):
        groups[slot.mention.sentence, slot.old, slot.link.entity].append(slot)
    allowed = set()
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
        group = [slot for slot in group if not allowance.has_recipient(slot, entity)]
        if group and not is_seen:
            yield _Draft(group, reading, margin, is_open)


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


def _is_direct_speech(mention: Mention, sentence: Parse) -> bool:
    """A quotation after `que` keeps the writer's own point of view: `dijo que “parece cansada”`."""
    before = [word.lower for at, word in enumerate(sentence.words[: mention.head]) if not sentence.quoted[at]]
    return "quoted" in mention.traits and before[-1:] != ["que"]


def _change(slot: PronounSlot, reading: str) -> str:
    if not slot.old:
        return "insertion"
    if slot.case == "relative":
        return "relative"
    if reading == _OTHER_SEX.get(slot.old):
        return f"{slot.old} to {reading}"
    return {"it": "to thing", "they": "to plural"}.get(reading, "to person")
