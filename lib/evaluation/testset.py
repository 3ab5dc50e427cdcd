"""A test set: its references, and their entities from a dictionary, from tags or from NER."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from entaug.lib.entries import TERM, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.lexical_names import names_in_lexicon
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.matching import Pretokenized, ReferenceEntity, Sentence, overlaps, respaced
from entaug.lib.formats.common.glossary import GlossaryRow
from entaug.lib.formats.common.segments import Segments, Term
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.languages import LANGUAGES, language
from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import forms_of, places_of_forms
from entaug.lib.models.files import find_model

_UNSPACED_SCRIPTS = {
    "ja": "[\u3040-\u30ff]",
    "zh": "[\u3400-\u9fff]",
    "th": "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]",
}
_SPLIT_STOP, _JOINED_STOP = re.compile(r" [.?!]\s*$"), re.compile(r"\w\.\s*$")


@dataclass(frozen=True)
class TestSet:
    __test__ = False  # Not one of pytest's.

    language: Language
    references: list[str]
    entities: list[list[ReferenceEntity]]  # Of each reference.
    origin: str  # Of the entities, for the signature.
    sources: list[str] | None = None
    lexicon: Lexicon | None = None
    further: Sequence[list[str]] = ()  # Other references, for BLEU and chrF.
    forbidden: ForbiddenWords | None = None

    def source(self, line: int) -> str | None:
        return self.sources[line] if self.sources else None

    def forbidden_in(self, outputs: Sequence[str]) -> list[tuple[int, str]]:
        """Each forbidden word, after its line."""
        if not self.forbidden:
            return []
        found = (self.forbidden.faults(self.source(line) or "", text) for line, text in enumerate(outputs))
        return [(line, word) for line, own in enumerate(found) for _, word in own]


def script_language(texts: Sequence[str]) -> str:
    """A language with the same word boundaries as the texts. Finding names needs no more."""
    sample = texts[:: len(texts) // 200 + 1]
    for code, script in _UNSPACED_SCRIPTS.items():
        if 2 * sum(bool(re.search(script, text)) for text in sample) > len(sample):
            return code
    return "und"


def looks_tokenized(texts: Sequence[str]) -> bool | None:
    """By the space before a sentence's last mark. None where too few sentences have one."""
    split, joined = (sum(bool(stop.search(text)) for text in texts) for stop in (_SPLIT_STOP, _JOINED_STOP))
    return None if split == joined else split > joined


def tagged_language(reference: Segments, plain: Language) -> Language:
    """WMT21's terms are whole tokens of tokenized text, and its scorer splits on spaces."""
    if not plain.spaced or looks_tokenized(reference.texts) is False:
        return plain
    return Pretokenized(plain.code, plain.cased)


def in_tokens_of(reference: Segments, outputs: list[str], lang: str) -> list[str]:
    """Detokenized outputs, cut by Moses' rules where WMT21's reference is."""
    plain = language(lang)
    if not (any(reference.terms) and isinstance(tagged_language(reference, plain), Pretokenized)):
        return outputs
    from sacremoses import MosesTokenizer

    tokenizer = MosesTokenizer(plain.code)
    return [tokenizer.tokenize(output, escape=False, return_str=True) for output in outputs]


def tagged_entities(reference: Segments, target: Language) -> list[list[ReferenceEntity]]:
    return [
        sorted((_from_term(text, term, target) for term in terms), key=lambda entity: entity.start)
        for text, terms in zip(reference.texts, reference.terms, strict=True)
    ]


def _from_term(given: str, term: Term, target: Language) -> ReferenceEntity:
    text = respaced(given[term.start : term.end], target)
    end = len(respaced(given[: term.end], target))
    forms = dict.fromkeys(respaced(form, target) for form in term.forms)
    return ReferenceEntity(
        text, end - len(text), end, TERM, term.source, tuple(form for form in forms if form != text)
    )


def recognized_entities(
    references: Sequence[str], target: Language, tagger: str
) -> list[list[ReferenceEntity]]:
    """`tagger` is a Hugging Face NER model, or the name of a language's segmenter."""
    texts = [Sentence(reference, target).text for reference in references]
    if tagger == "builtin":
        raise EntaugError("--tagger builtin is for mining. Here, a --dictionary is what needs no download.")
    lexical = (own for own in (target, *map(language, LANGUAGES)) if own.has_lexicon)
    if known := next((own for own in lexical if own.segmenter == tagger), None):
        found = [names_in_lexicon(text, known) for text in texts]
    else:
        folder = find_model(tagger, "--tagger", "A --dictionary needs no download.").on_this_machine()
        from entaug.lib.models import ner_network  # It imports torch.

        found = ner_network.load(folder, None).names(texts)
    return [
        [ReferenceEntity(text[start:end], start, end, tag) for start, end, tag in names]
        for text, names in zip(texts, found, strict=True)
    ]


def of_each_line(
    test: TestSet, terms: Sequence[Sequence[GlossaryRow]], source: Language
) -> list[list[ReferenceEntity]]:
    """A term holds only for the line that lists it, and there however the source has inflected it."""
    found = []
    for line, rows in enumerate(terms):
        own = Lexicon(
            (Entry(row.source, row.target, row.tag) for row in rows), source, test.language, is_given=True
        )
        reference = Sentence(test.references[line], test.language)
        matched = own.entities(text, reference) if (text := test.source(line)) else []
        others = (
            one for one in own.entities(None, reference) if not overlaps(one[1:3], [e[1:3] for e in matched])
        )
        found.append(sorted([*matched, *others], key=lambda entity: entity.start))
    return found


def with_held_out(test: TestSet, names: Sequence[Entry]) -> list[list[ReferenceEntity]]:
    """Each sentence has the name that it was drawn for, even if the dictionary has changed since."""
    found = []
    for line, (name, reference, entities) in enumerate(
        zip(names, test.references, test.entities, strict=True)
    ):
        text, sentence = respaced(name.target, test.language), respaced(reference, test.language)
        spans = places_of_forms(text, sentence, test.language)
        if not spans and text not in sentence:
            raise EntaugError(
                f"Test sentence {line + 1} was held out for {name.target}, but its reference lacks it. "
                "Use the files as `entaug holdout` wrote them."
            )
        if all(text not in (entity.text, entity.base) for entity in entities):
            start, end = min(spans) if spans else (sentence.index(text), sentence.index(text) + len(text))
            known = forms_of(text, test.language)
            written = sentence[start:end] if sentence[start:end] in known else text
            forms = tuple(form for form in known if form != written)
            own = ReferenceEntity(written, start, end, name.tag, name.source, forms, text)
            entities = [own, *(e for e in entities if not overlaps(own[1:3], [e[1:3]]))]
        found.append(entities)
    return found


def default_tagger(code: str) -> str:
    target = language(code)
    if target.ner_model or target.has_lexicon:
        return target.ner_model or target.segmenter
    raise EntaugError(
        f"The reference has no tagged entity, and there is no default tagger for {code}. "
        "Give a --dictionary, or --tagger with a Hugging Face NER model."
    )
