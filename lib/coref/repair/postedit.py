"""Post-editing: for each chain of the source, the translations of its mentions that go best together."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from entaug.lib.coref.analysis.projection import Counterpart, Pair
from entaug.lib.coref.chains.resolver import resolve
from entaug.lib.coref.mentions.mention import Mention, by_sentence
from entaug.lib.coref.parsing.english_forms import THIRD_PERSON
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.edits import Correction, Weights
from entaug.lib.coref.repair.nouns import edit_nouns
from entaug.lib.coref.repair.pronouns import edit_pronouns

# In log-odds. A system's `he` tells little about the sex, but it does tell that the verb suits a person.
_SEEMS_PERSON = 3.0


def post_edit(
    mentions: Sequence[Mention],
    given: Mapping[Mention, Hashable] | None,
    hypotheses: Sequence[Sequence[Pair]],
    weights: Weights,
) -> list[Correction]:
    """The edits to each sentence's first hypothesis."""
    found: dict[Mention, list[tuple[Parse, Counterpart] | None]] = defaultdict(list)
    seem_people: dict[Mention, float] = {}
    for number, (own, pairs) in enumerate(
        zip(by_sentence(mentions, len(hypotheses)), hypotheses, strict=True)
    ):
        for rank, pair in enumerate(pairs):
            slots = pair.slots(own)
            if not rank:
                slots |= pair.implied(number, slots.values())
                words = {m: pair.target[slot.at].lower for m, slot in slots.items() if not slot.is_missing}
                seem_people |= {
                    m: _SEEMS_PERSON for m in words if THIRD_PERSON.get(words[m]) in ("he", "she")
                }
            for mention in dict.fromkeys([*own, *slots]):
                found[mention].append((pair.target, slots[mention]) if mention in slots else None)
    links = resolve(sorted(found, key=lambda mention: mention.place), given, seem_people)
    edits: dict[tuple[int, int], Correction] = {}
    for entity in dict.fromkeys(link.entity for link in links.values()):
        for edit in (*edit_pronouns(entity, links, found, weights), *edit_nouns(entity, found, weights)):
            edits.setdefault((edit.sentence, edit.start), edit)
    return [edit for _, edit in sorted(edits.items())]
