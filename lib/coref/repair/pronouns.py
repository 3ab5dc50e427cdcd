"""Post-editing a chain's pronouns: one reading for the chain, which each mention follows or not."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref.analysis.projection import Counterpart
from entaug.lib.coref.chains.referents import Referent, readings
from entaug.lib.coref.chains.resolver import Link, Resolution
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import (
    CASES,
    FORMS,
    THIRD_PERSON,
    agreeing_verbs,
    case_of,
    cased_like,
    is_expletive,
)
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair import cautions
from entaug.lib.coref.repair.edits import MARGIN, Correction, Translations, Weights, by_margin, cluster_score

Chances = dict[str, float]  # By reading.

# How often a system writes each word, by the true reading. It falls back on `he`, and seldom on `she`.
# These rates are what lets a pronoun that no hypothesis has compete.
_WRITES = {
    "he": {"he": 0.88, "she": 0.50, "it": 0.025, "they": 0.03},
    "she": {"he": 0.015, "she": 0.38, "it": 0.01, "they": 0.005},
    "it": {"he": 0.08, "she": 0.09, "it": 0.87, "they": 0.10},
    "they": {"he": 0.025, "she": 0.03, "it": 0.08, "they": 0.865},
    "who": {"he": 0.8, "she": 0.8, "it": 0.1, "they": 0.5},
    "which": {"he": 0.1, "she": 0.1, "it": 0.8, "they": 0.5},
}
_STRAY = 0.01  # The chance that a sure link is wrong after all, as where the alignment is.
_SURE, _SURE_TO_INSERT = 0.6, 0.8


class _Element(NamedTuple):
    mention: Mention
    sentence: Parse
    slot: Counterpart
    fits: list[str]  # The readings that its present word has.
    link: Link
    elsewhere: Chances  # That it belongs to another entity, which has each reading.
    frequency: Chances


def edit_pronouns(
    entity: Referent, links: Resolution, found: Mapping[Mention, Translations], weights: Weights
) -> Iterator[Correction]:
    elements = [
        one for m in entity.mentions if not m.is_nominal and (one := _element(m, links[m], found.get(m, ())))
    ]
    if not elements:
        return
    chances = entity.readings
    # For each reading and mention, the score of taking the reading and that of keeping the word.
    options = {r: [_scores(one, r, chances[r] + _STRAY, weights) for one in elements] for r in FORMS}
    totals = {r: math.exp(sum(math.log(max(pair)) for pair in own) / len(own)) for r, own in options.items()}
    best = max(totals, key=totals.__getitem__)
    spared = _spared(elements, entity, found, best)
    for at, element in enumerate(elements):
        if element.mention in spared:
            continue
        follow, keep = options[best][at]
        case = "subject" if element.slot.is_missing else case_of(element.sentence, element.slot.at)
        new = FORMS[best][CASES.index(case)]
        rival = max(totals[r] for r in FORMS if FORMS[r][CASES.index(case)] != new)
        margin = min(follow / keep, totals[best] / rival)
        chance = element.link.certainty + element.elsewhere[best]
        # A word that is surely wrong is not yet a reason to pick one of two others.
        is_sure = chance >= _SURE_TO_INSERT and best != "it" if element.slot.is_missing else chance >= _SURE
        if best not in element.fits and new and margin >= MARGIN and is_sure:
            yield from _rewrite(element, entity, best, new, _reason(entity, best, margin))


def _spared(
    elements: Sequence[_Element], entity: Referent, found: Mapping[Mention, Translations], reading: str
) -> set[Mention]:
    """The mentions that do not take the chain's reading, whatever their scores."""
    spared = cautions.quoted_speakers(entity)
    # A sentence's other pronouns go with its subject.
    doubted = {
        one.mention.sentence
        for one in elements
        if reading not in one.fits
        and cautions.may_be_another(one.mention, one.link, one.sentence[one.slot.at].lower)
    }
    # English says `they` of a firm, and of the anyone for whom Spanish has the masculine: `cada alumno`.
    is_they_right = reading == "it" or (reading == "he" and not entity.is_named)
    is_singular = reading == "they" and cautions.is_singular_in_english(entity, found)
    for mention, sentence, (at, is_missing), fits, *_ in elements:
        changes_number = is_missing or (reading == "they") != (fits == ["they"])
        if (
            mention.sentence in doubted
            or (fits == ["they"] and is_they_right)
            or (fits == ["it"] and is_singular)
            or (changes_number and mention.role == "subject" and cautions.hides_agreement(sentence))
            or (not is_missing and cautions.is_deliberate(sentence, at))
            or cautions.repeats_subject(sentence, at, reading)
        ):
            spared.add(mention)
    return spared


def _scores(element: _Element, reading: str, entity: float, weights: Weights) -> tuple[float, float]:
    def score(own: str) -> float:
        cluster = element.elsewhere[own] + (element.link.certainty if own == reading else _STRAY)
        return cluster_score(cluster, entity, element.frequency[own], weights)

    return score(reading), max(map(score, element.fits), default=score(reading) / MARGIN**2)


def _element(mention: Mention, link: Link, translations: Translations) -> _Element | None:
    words = [_word(*one) if one else None for one in translations]
    if not words or not translations[0] or not (words[0] or translations[0][1].is_missing):
        return None
    # The word to be edited counts as much as all the other hypotheses together.
    others = [word for word in words[1:] if word]
    votes = [*others, *([words[0]] * max(1, len(others)) if words[0] else [])]
    frequency = {r: sum(_WRITES[word][r] for word in votes) / len(votes) if votes else 1.0 for r in FORMS}
    fits = [
        r
        for r, forms in FORMS.items()
        if words[0] in (r, forms[-1]) or (words[0] in ("who", "which") and r == "they")
    ]
    elsewhere = dict.fromkeys(FORMS, 0.0)
    for rival, chance in link.rivals:
        known = (rival.person, rival.female, rival.plural) if rival else (0.0, 0.0, None)
        plural = known[2] if mention.plural is None else mention.plural
        for reading, share in readings(mention.person + known[0], mention.female + known[1], plural).items():
            elsewhere[reading] += chance * share
    return _Element(mention, *translations[0], fits, link, elsewhere, frequency)


def _word(sentence: Parse, slot: Counterpart) -> str | None:
    """The key of _WRITES for what stands in a slot."""
    word = sentence[slot.at].lower
    if slot.is_missing or is_expletive(sentence, slot.at):
        return None
    return word if word in ("who", "which") else THIRD_PERSON.get(word)


def _rewrite(
    element: _Element, entity: Referent, reading: str, new: str, reason: str
) -> Iterator[Correction]:
    sentence, (at, is_missing) = element.sentence, element.slot

    def edit(start: int, end: int, text: str, kind: str) -> Correction:
        return Correction(element.mention.sentence, start, end, text, kind, element.mention, entity, reason)

    word, clause = sentence[at], sentence[at].head
    if is_missing:
        clause = word.head if word.dep in ("aux", "auxpass") else at
        while at and sentence[at - 1].pos == "ADV" and sentence[at - 1].head == clause:
            at -= 1  # `she also won`
        first = sentence[at]
        capital = first.text[0] if first.text.istitle() else ""
        text = f"{cased_like(new, first.text)} {capital.lower()}"
        yield edit(first.start, first.start + len(capital), text, "pronoun")
    else:
        yield edit(word.start, word.end, cased_like(new, word.text), "pronoun")
    changes_number = is_missing or (reading == "they") != (element.fits == ["they"])
    if changes_number and new == reading:
        for verb, form in agreeing_verbs(sentence, clause, reading == "they"):
            if verb != at:
                yield edit(
                    sentence[verb].start,
                    sentence[verb].end,
                    cased_like(form, sentence[verb].text),
                    "agreement",
                )


def _reason(entity: Referent, reading: str, margin: float) -> str:
    what = {"he": "a man", "she": "a woman", "it": "no person", "they": "plural"}[reading]
    evidence = ", ".join(f"“{words}”" for words in entity.evidence(reading))
    basis = f"by {evidence}" if evidence else "by its number" if entity.plural else "by its other pronouns"
    return f"The entity is {what}, {basis}. {by_margin(margin)}"
