"""Post-editing a chain's nouns: one source noun gets one translation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from rapidfuzz import fuzz

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import cased_like
from entaug.lib.coref.parsing.first_names import plain
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.edits import Correction, Translations, Weights
from entaug.lib.coref.repair.wording import word_scores

_MARGIN = 1.35  # How many times higher an edit's score must be than that of leaving the word.
_PER_MODIFIER = 2  # `un partido político` tells more about its sense than `el partido`.
_COGNATE = 60  # The percentage of letters in common.


def edit_nouns(
    entity: Referent, found: Mapping[Mention, Translations], weights: Weights
) -> Iterator[Correction]:
    groups: dict[str, dict[Mention, list[str]]] = defaultdict(dict)
    for mention in entity.mentions:
        translations = found.get(mention, ())
        heads = [one[0][one[1].at] for one in translations if one]
        if mention.kind == "noun" and heads and translations[0] and heads[0].pos == "NOUN":
            others = [head.lower for head in heads[1:] if head.tag == heads[0].tag]
            groups[mention.noun][mention] = [heads[0].lower, *others]
    for noun, group in groups.items():
        present = Counter(words[0] for words in group.values())
        if not (noun and len(present) > 1 and (choice := _choose(group, weights))):
            continue
        best, margin = choice
        reason = f"The chain's “{noun}” is “{best}” elsewhere. The cluster score is {margin:.1f} times higher with it."
        places = {mention.sentence for mention, words in group.items() if words[0] == best}
        for mention, words in group.items():
            # Two mentions that disagree do not tell which is right. Something else must speak for the word.
            # A sentence between them may have turned from politics to football.
            is_next = not places.isdisjoint(range(mention.sentence - 1, mention.sentence + 2))
            is_backed = best in words or (
                not mention.modifiers and (present[best] > 1 or (is_next and _is_cognate(noun, best)))
            )
            if (
                best != words[0]
                and is_backed
                and not _is_cognate(noun, words[0])
                and (first := found[mention][0])
            ):
                for start, end, new, kind in _rewrite(first[0], first[1].at, best):
                    yield Correction(mention.sentence, start, end, new, kind, mention, entity, reason)


def _is_cognate(spanish: str, english: str) -> bool:
    return fuzz.ratio(plain(spanish), english) >= _COGNATE


def _choose(group: Mapping[Mention, list[str]], weights: Weights) -> tuple[str, float] | None:
    """The best word for all mentions, and its margin over any other and over leaving them as they are."""
    votes = [1 + _PER_MODIFIER * len(mention.modifiers) for mention in group]
    uniform, as_they_are = word_scores(list(group.values()), votes, weights)
    best = max(uniform, key=uniform.__getitem__)
    margin = uniform[best] / max(as_they_are, *(value for word, value in uniform.items() if word != best))
    return (best, margin) if margin >= _MARGIN else None


def _rewrite(sentence: Parse, at: int, new: str) -> Iterator[tuple[int, int, str, str]]:
    word = sentence[at]
    is_in_compound = word.dep == "compound" or sentence.children(at, "compound")
    if (
        is_in_compound
        or (word.tag == "NNS") != (new.endswith("s") and not new.endswith("ss"))
        or word.lemma == new
    ):
        return
    yield word.start, word.end, cased_like(new, word.text), "noun"
    if at and (article := sentence[at - 1]).lower in ("a", "an"):
        has_vowel = (new[0] in "aeiou" and not new.startswith(("uni", "use", "eu", "one"))) or new.startswith(
            ("hour", "hono", "heir")
        )
        if article.lower != (form := "an" if has_vowel else "a"):
            yield article.start, article.end, cased_like(form, article.text), "agreement"
