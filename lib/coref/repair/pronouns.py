"""Writing a pronoun edit into its sentence, with the verbs that must agree."""

from collections.abc import Iterator

from entaug.lib.coref.parsing.english_forms import agreeing_verbs, cased_like
from entaug.lib.coref.repair.edits import Correction
from entaug.lib.coref.repair.proposals import Proposal
from entaug.lib.coref.repair.slots import PronounSlot


def edit_pronouns(proposal: Proposal) -> Iterator[Correction]:
    entity, reason, probability = proposal.entity, _reason(proposal), proposal.probability
    for slot in proposal.slots:
        for start, end, new, kind in _rewrite(slot, proposal.reading):
            yield Correction(
                slot.mention.sentence, start, end, new, kind, slot.mention, entity, reason, probability
            )


def _rewrite(slot: PronounSlot, reading: str) -> Iterator[tuple[int, int, str, str]]:
    sentence, at, new = slot.sentence, slot.at, slot.form(reading)
    word, clause = sentence[at], sentence[at].head
    if slot.old:
        yield word.start, word.end, cased_like(new, word.text), "pronoun"
    else:
        clause = word.head if word.dep in ("aux", "auxpass") else at
        while at and sentence[at - 1].pos == "ADV" and sentence[at - 1].head == clause:
            at -= 1  # `she also won`
        first = sentence[at]
        capital = first.text[0] if first.text.istitle() else ""
        yield (
            first.start,
            first.start + len(capital),
            f"{cased_like(new, first.text)} {capital.lower()}",
            "pronoun",
        )
    if slot.changes_number(reading) and slot.case == "subject":
        for verb, form in agreeing_verbs(sentence, clause, reading == "they"):
            if verb != at:
                yield (
                    sentence[verb].start,
                    sentence[verb].end,
                    cased_like(form, sentence[verb].text),
                    "agreement",
                )


def _reason(proposal: Proposal) -> str:
    what = {"he": "a man", "she": "a woman", "it": "no person", "they": "plural"}[proposal.reading]
    evidence = ", ".join(f"“{words}”" for words in proposal.entity.evidence(proposal.reading))
    return f"The entity is {what}, by {evidence or 'its number'}."
