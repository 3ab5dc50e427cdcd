"""The tagger that needs no download: a lexicon's tags where a language has one, and the words around a name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.languages.language import Language
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.tokenizing import opens_sentence
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.taggers import Snippet


@dataclass(frozen=True)
class RuleTagger:
    language: Language  # Of the snippets.
    other: Language

    def __call__(self, snippets: Sequence[Snippet]) -> list[dict[str, float]]:
        return [self._chances(snippet) for snippet in snippets]

    def _chances(self, snippet: Snippet) -> dict[str, float]:
        text, start, end, translation = snippet
        name, language = text[start:end], self.language
        if language.cased and language.is_no_name(text, start, end):
            return {}
        clues: Counter[str] = Counter()
        for side, spelling in ((language, name), (self.other, translation)):
            words = set(spelling.lower().split())
            if side.has_lexicon or side.tag_of_name(spelling):
                clues[side.tag_of_name(spelling)] += 2
            elif len(words) > 1 and words & side.organization_words:
                clues[ORG] += 4
            elif len(words) > 1 and words & side.place_words:
                clues[LOC] += 4
            elif spelling.isupper():
                clues[ORG] += 1
        before = "".join(text[:start].lower().split()[-1:]).rstrip(".")
        clues[LOC] += 3 * (before in language.locatives)
        clues[PER] += 3 * (before in language.titles) + ("gender" in language.cues(text, start, end))
        clues[PER] += not language.speech_verbs.isdisjoint([before, *text[end:].lower().split()[:1]])
        del clues[""]
        if not clues.total():
            is_a_word = opens_sentence(text, start) and morphology(language).is_common(name)
            return {PER: 0.2, LOC: 0.2, ORG: 0.21} if language.cased and not is_a_word else {}
        # Short of certainty, so that every sentence of the sample is heard.
        return {tag: 0.85 * count / clues.total() for tag, count in clues.items()}


def load(files: ModelFiles, languages: tuple[Language, Language], gpu: int | None) -> RuleTagger:
    return RuleTagger(*languages)
