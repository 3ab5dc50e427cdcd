"""Post-editing: the changes to a translation that its source's chains call for."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref.analysis.projection import Counterpart, Pair
from entaug.lib.coref.chains.protagonist import Protagonist, gather
from entaug.lib.coref.chains.resolver import Resolution, resolve
from entaug.lib.coref.mentions.mention import Mention, by_sentence
from entaug.lib.coref.parsing.english_forms import THIRD_PERSON
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.edits import MIN_PROBABILITY, Correction, Translations, Weights
from entaug.lib.coref.repair.nouns import edit_nouns
from entaug.lib.coref.repair.pronouns import edit_pronouns
from entaug.lib.coref.repair.proposals import Proposal, propose

# In log-odds. A system's `he` tells little about the sex, but it does tell that the verb suits a person.
_SEEMS_PERSON = 3.0


class EditingSurvey(NamedTuple):
    """A document's chains, and what its hypotheses have for each mention."""

    links: Resolution
    main: Protagonist
    sentences: list[Parse]
    found: Mapping[Mention, Translations]
    given: Collection[Mention]  # Those of the user's own chains.

    def proposals(self, weights: Weights) -> Iterator[Proposal]:
        return propose(self.links, self.main, self.sentences, self.found, self.given, weights)


def post_edit(
    mentions: Sequence[Mention],
    given: Mapping[Mention, Hashable] | None,
    hypotheses: Sequence[Sequence[Pair]],
    weights: Weights,
    min_probability: float = MIN_PROBABILITY,
    nouns: bool = False,
) -> list[Correction]:
    """The edits to each sentence's first hypothesis."""
    document = survey(mentions, given, hypotheses)
    sure = (one for one in document.proposals(weights) if one.probability >= min_probability)
    edits = [edit for one in sure for edit in edit_pronouns(one)]
    for entity in dict.fromkeys(link.entity for link in document.links.values()) if nouns else ():
        edits += edit_nouns(entity, document.found, weights)
    distinct = {(edit.sentence, edit.start): edit for edit in reversed(edits)}
    return [distinct[place] for place in sorted(distinct)]


def survey(
    mentions: Sequence[Mention],
    given: Mapping[Mention, Hashable] | None,
    hypotheses: Sequence[Sequence[Pair]],
) -> EditingSurvey:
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
    sentences = [pairs[0].source for pairs in hypotheses]
    return EditingSurvey(*gather(links, sentences, seem_people, given or ()), sentences, found, given or ())
