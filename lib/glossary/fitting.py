"""The ways in which a translation might stand in one place of a sentence. The model chooses among them."""

import re
from collections.abc import Iterable
from itertools import product
from os.path import commonprefix

from anyascii import anyascii
from rapidfuzz.fuzz import ratio

from entaug.lib.entries import Entry
from entaug.lib.languages.inflecting import FormRules
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.tokenizing import opens_sentence
from entaug.lib.matching.terms import Found, TermMatcher, Use
from entaug.lib.text.view import Span

_WORD = re.compile(r"[^\W_]+")
_FIRST_WORD, _LAST_WORD = re.compile(r"[^\W_]+['’]?"), re.compile(r"([^\W_]+['’]?) ?$")
_MOST_FORMS = 24
_ALIKE = 80  # Of 100: a name that the model respelt, and did not translate again.


def forms(use: Use, entry: Entry, matcher: TermMatcher) -> list[str]:
    """The entry's own comes first. A title, which has its own article, has no other."""
    found, rules = matcher.forms(use, entry), morphology(matcher.target)
    first, *rest = found[0].split(" ")
    if matcher.target.is_article(first):
        return found[:1]
    if use.is_word or use.is_inflected or (matcher.target.inflects and rules.lemmas(found[0])):
        firsts = list(dict.fromkeys(form.split(" ")[0] for form in found)) if rest and not use.is_word else []
        varied = [firsts if firsts[1:] else rules.forms(first)]
        if rest:
            varied = [varied[0][:6], *([word] for word in rest[:-1]), rules.forms(rest[-1])[:4]]
        # The grammar's own are those of names, and a lexicon knows a word better.
        found = [*map(" ".join, product(*varied)), *(found if not use.is_word or entry.forms else ())]
    return list(dict.fromkeys(found))[:_MOST_FORMS]


def placed(
    text: str, span: Span, names: Iterable[str], language: FormRules, with_leads: bool, article: str = ""
) -> dict[str, str]:
    """Each sentence that one of the names gives in that place, with that name."""
    before, after = text[: span[0]], text[span[1] :]
    found: dict[str, str] = {}
    for name in names:
        leads = language.other_leads(before, name, article) if with_leads else [before]
        for lead in [one for one in leads if not has_two_articles(one, name, language)] or leads:
            whole, at = lead + name + after, len(commonprefix([lead, before]))
            # The first word gets a capital, unless it is the likes of iPhone.
            if (
                opens_sentence(whole, at)
                and not text[at : at + 1].islower()
                and whole[at:].split()[0].islower()
            ):
                whole = whole[:at] + morphology(language).capitalized(whole[at:])
            found.setdefault(whole, name)
    return found


def may_not_fit(text: str, found: Found, use: Use, matcher: TermMatcher) -> bool:
    """Whether a term's other forms are worth scoring. A model that copies one tends to leave it as it was given."""
    language, before, written = matcher.target, text[: found.start], text[found.start : found.end]
    name = matcher.translation(use, found.entry)
    if (
        not language.is_whole(text, found.start, found.end)
        or "-" in before[-1:] + text[found.end : found.end + 1]
    ):
        return False  # It is part of a compound.
    if has_two_articles(before, written, language) or matcher.article(use, found.entry):
        return True
    if language.is_article(name.split()[0]):
        return written[1:] != name[1:] or (
            written[0].islower() and name[0].isupper()
        )  # A title stays as it is.
    last = _LAST_WORD.search(before)
    has_article = bool(last and language.is_article(last[1].replace("’", "'")))
    if (
        language.has_noun_genders
        and not has_article
        and (use.has_article or (name[0].islower() and not use.is_word))
    ):
        return True
    # A German name with no article changes only in the genitive, which the model does not miss.
    inner = {
        form.rpartition(" ")[0] for form in matcher.forms(use, found.entry) if form.endswith(name.split()[-1])
    }
    declines = language.inflects and (not language.has_noun_genders or (has_article and len(inner) > 1))
    return use.is_word or use.is_inflected or declines


def has_two_articles(before: str, name: str, language: FormRules) -> bool:
    words = _LAST_WORD.search(before), _FIRST_WORD.match(name)
    return all(word and language.is_article(word[0].strip().replace("’", "'")) for word in words)


def respelt(name: str, text: str, is_word: bool, taken: Iterable[Span]) -> Span | None:
    """Where a text has nearly this name. A word may differ only in its accents, or it is another word."""
    words, wanted, spans = list(_WORD.finditer(text)), _bare(name), list(taken)
    count = len(_WORD.findall(name))
    offers = [
        (ratio(_bare(text[first.start() : last.end()]), wanted), first.start(), last.end())
        for at, first in enumerate(words)
        for last in words[at + max(count - 3, 0) : at + count + 2]
        if not any(start < last.end() and first.start() < end for start, end in spans)
    ]
    likeness, start, end = max(offers, default=(0, 0, 0))
    if likeness < (100 if is_word else _ALIKE):
        return None
    # The marks at a name's edges are part of it: Mamma Mia!
    opening, closing = _WORD.split(name)[0], _WORD.split(name)[-1]
    marks = re.match(rf" ?{re.escape(closing.strip())}", text[end:]) if closing.strip() else None
    return start - len(opening) * text[:start].endswith(opening), end + (marks.end() if marks else 0)


def _bare(text: str) -> str:
    return "".join(_WORD.findall(anyascii(text).lower()))
