"""German: a name's article in four cases, the adjectives inside it, and the genitive -s."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from entaug.lib.entries import LOC, ORG, PER, TERM, WORK
from entaug.lib.forms import ACC, DAT, GEN, NO_ARTICLE, NOM, Form
from entaug.lib.languages import german_nouns
from entaug.lib.languages.declension import Declining, Paradigm, governing, one_form
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.slots import (
    Edit,
    Habit,
    Inflection,
    Name,
    Pass,
    Sightings,
    Slot,
    form_key,
    sightings_in,
    values_of,
)
from entaug.lib.languages.tokenizing import opens_sentence
from entaug.lib.text.view import Span
from entaug.lib.text.words import word_set

_CASES = (NOM, GEN, DAT, ACC)
_BARE = NO_ARTICLE  # In place of a gender.
_ARTICLES = {
    gender: dict(zip(_CASES, words.split(), strict=True))
    for gender, words in (
        ("m", "der des dem den"),
        ("f", "die der der die"),
        ("n", "das des dem das"),
        ("pl", "die der den die"),
    )
}
_ANY_ARTICLE = word_set("der die das des dem den")
_GOVERNS = governing(
    {
        (DAT,): "aus bei mit seit von zu gegenüber außer nach ab",
        (ACC,): "für gegen ohne um durch",
        (DAT, ACC): "in an auf über unter vor hinter neben zwischen",
        (GEN,): "außerhalb innerhalb seitens zugunsten angesichts",
        (GEN, DAT): "laut wegen trotz dank nahe",
    }
)
_MERGED = {
    "im": ("in", "dem"),
    "ins": ("in", "das"),
    "vom": ("von", "dem"),
    "beim": ("bei", "dem"),
    "zum": ("zu", "dem"),
    "zur": ("zu", "der"),
    "am": ("an", "dem"),
}
_CONJUNCTIONS = word_set("dass wenn weil ob obwohl nachdem bevor falls sagte erklärte sagt teilte")
_OTHER_FUNCTION_WORDS = word_set("und oder aber doch auch als wie nur denn bis während")
_OF_A_BARE_NAME = (0.6, 0.15, 0.1, 0.15)
_TWO_BEFORE = re.compile(r"(?:(?<![\w-])(\w+) )?(?<![\w-])(\w+) $")
_INFLECTED = re.compile(
    r"[a-zäöüß]{3,}e[mnrs]?|[A-Z]\w+(?:ische|liche|ige)[mnrs]?"
)  # It may be an adjective.
_OTHER_DETERMINER = re.compile(r"(?i:[dkms]?ein|ihr|unser|eue?r|dies|je[dn]|welch)(?:e[mnrs]?)?")
_REFERS_BACK = re.compile(r" ?, (?:\w+ )?(?:der|die|das|dessen|deren|dem|den|denen|welche\w?)\b")
_PRONOUN = re.compile(r"\b(?:sein(?:e[mnrs]?)?|ihr(?:e[mnrs]?)?|er|sie|ihm|ihn|dessen|deren)\b")
_ADJECTIVE = re.compile(r"([A-ZÄÖÜa-zäöü][a-zäöüß]+?)(e[rs]?)")
_SURELY_AN_ADJECTIVE = re.compile(r"(?:sch|lich|ig|al|ß|\w{4}[^s]t)$")
_GENDERS_OF_ENDING = {"er": ("m",), "es": ("n",), "e": ("f", "pl")}
_WEAK_ENDINGS = {"m": "e en en en", "f": "e en en e", "n": "e en en e", "pl": "en en en en"}
_NOUN_AFTER = re.compile(" [A-ZÄÖÜ]")
_BEFORE_A_NOUN = "attribute:?"
_ENDINGS_OF_GENDER = {
    "f": re.compile("(?:ung|heit|keit|schaft|ion|tät|partei|ik|bank)$", re.IGNORECASE),
    "n": re.compile("(?:reich|land|haus|um|ment|amt|meer|werk|gericht|institut)$", re.IGNORECASE),
    "m": re.compile("(?:rat|hof|bund|band|tag|dienst|verein|wald)$", re.IGNORECASE),
}
_FEMININE_LAND = re.compile("^[^ ]+[^aehp]ei$")  # Die Türkei, die Mongolei.
_GUESSED = {"der": "m", "die": "f", "das": "n"}
_PHRASE_START = re.compile(
    rf"(?<![\w-])(?P<word>(?i:{'|'.join([*_GOVERNS, *_MERGED])}) )?"
    r"(?P<determiner>(?i:d(?:e[mnrs]|ie|as)|(?:[dkms]?ein|ihr|unser|dies|je[dn]|welch)(?:e[mnrs]?)?) )?"
    r"(?P<adjectives>(?(determiner)(?:[a-zäöüß]{3,}e[mnrs]? ){0,2}|(?(word)(?:[a-zäöüß]{3,}e[mnrs]? )?)))$|$"
)
# A determiner or its ending, with that of an adjective after it.
_AFTER_DER, _AFTER_DIESER, _AFTER_EIN = (
    [pair.partition("/")[::2] for pair in pairs.split()]
    for pairs in (
        "der/e der/en die/e die/en das/e dem/en den/en des/en",
        "er/e er/en e/e e/en es/e es/en em/en en/en",
        "/er /es e/e e/en en/en em/en er/en es/en",
    )
)


class German(Declining):
    cases = _CASES
    quotes = "„", "“"
    has_noun_genders = capitalizes_nouns = True
    function_words = frozenset({*_GOVERNS, *_MERGED, *_ANY_ARTICLE, *_CONJUNCTIONS, *_OTHER_FUNCTION_WORDS})
    titles = word_set("herr herrn frau dr präsident präsidentin premierminister kanzlerin bundeskanzlerin")
    feminine = word_set("frau präsidentin kanzlerin bundeskanzlerin ministerin sprecherin")
    masculine = word_set("er ihm ihn herr herrn")

    def nouns_in(self, text: str) -> Iterator[tuple[str, str]]:
        return german_nouns.nouns_in(text)

    def guessed_cues(self, name: str, translation: str, kind: str, nouns: Nouns) -> str:
        return german_nouns.guessed_article(name, translation, kind, nouns)

    def described_cues(self, name: str, nouns: Nouns) -> str | None:
        return german_nouns.described_article(name, nouns, morphology(self))

    def as_title(self, name: Name) -> Name | None:
        text = name.text.join(self.quotes)
        inflection = Inflection(dict.fromkeys((NOM, DAT, ACC), text), {}, _BARE)
        return Name(text, WORK, Habit(inflection=inflection), is_borrower=True)

    def inflected(self, name: Name, votes: Mapping[str, int], listed: Sequence[Form], gender: str) -> Name:
        """Only a proper name takes the genitive -s with no article, unless the corpus or the user shows it."""
        name = super().inflected(name, votes, listed, gender)
        inflection, shown = (
            name.habit.inflection,
            {form for form, _ in sightings_in(votes)} | {one.text for one in listed},
        )
        is_proper = name.tag in (PER, LOC, ORG) and _ANY_ARTICLE.isdisjoint(name.text.lower().split())
        if is_proper or inflection.agreement != _BARE or inflection.forms.get(GEN) in shown:
            return name
        forms = {case: form for case, form in inflection.forms.items() if case != GEN}
        return name._replace(habit=name.habit._replace(inflection=inflection._replace(forms=forms)))

    def paradigms(self, name: str) -> Iterator[Paradigm]:
        """With an article, the forms are those that follow it: das Weiße Haus, for Weißes Haus."""
        bare = (name, "" if name[-1] in "sxzß." else f"{name}s", name, name)
        yield Paradigm(bare, _BARE, True, 0.5)
        words = name.split(" ")
        stems: list[re.Match[str]] = []
        while len(stems) < len(words) - 1 and (found := _ADJECTIVE.fullmatch(words[len(stems)])):
            stems.append(found)
        chance = 0 if not stems else 0.98 if _SURELY_AN_ADJECTIVE.search(stems[0][1]) else 0.4
        yield Paradigm(bare, _BARE, False, 0.6 * (1 - chance))
        for gender, prior in (("m", 0.1), ("f", 0.2), ("n", 0.06), ("pl", 0.04)):
            for forms, share in _declined(words, gender):
                yield Paradigm(forms, gender, False, prior * share * (1 - chance))
        for gender in _GENDERS_OF_ENDING[stems[0][2]] if stems else ():
            leads = [" ".join(one[1] + ending for one in stems) for ending in _WEAK_ENDINGS[gender].split()]
            for forms, share in _declined(words[len(stems) :], gender):
                joined = tuple(map(" ".join, zip(leads, forms, strict=True)))
                is_plural = words[len(stems)].endswith(("en", "te", "der", "ne"))
                number = 1 if gender in "mn" else 0.95 if is_plural == (gender == "pl") else 0.05
                yield Paradigm(joined, gender, False, chance * share * number)

    def weight(self, paradigm: Paradigm, name: Name, votes: Mapping[str, int]) -> float:
        """A name whose article the corpus does not show has the one that was guessed, or none."""
        weight = super().weight(paradigm, name, votes)
        if name.tag == PER or any(not use.endswith("?") for _, use in sightings_in(votes)):
            return weight
        guessed = next((_GUESSED.get(word) for word in values_of(votes, "article")), None)
        if _FEMININE_LAND.search(name.text) and name.tag == LOC:
            guessed = "f"
        declines = paradigm.forms[2].split(" ")[0] != name.text.split(" ")[0]
        if guessed:
            is_likely = declines == ("adjective:yes" in votes) or (declines and name.tag != WORK)
            return weight * (paradigm.gender == guessed) * (1 if is_likely else 0.001)
        if name.is_borrower or name.tag in (TERM, WORK) or not sightings_in(votes):
            return weight * (
                1 if paradigm.gender == _BARE else 0.5 if declines and name.tag != WORK else 1e-4
            )
        return weight

    def word_bases(self, word: str) -> Iterable[str]:
        bases = [word[: -len(ending)] for ending in ("s", "es", "n") if word.endswith(ending)]
        if found := re.fullmatch(r"(\w{3,}?)e[nmrs]?", word):
            bases += [found[1] + ending for ending in _GENDERS_OF_ENDING]
        # A word of the lexicon has its base there too: Akademien is no adjective, with a form Akademier.
        lemmas = morphology(self).lemmas
        return [base for base in bases if len(base) > 1 and (lemmas(base) or not lemmas(word))]

    def base_form(self, seen: Sightings, translation: str) -> tuple[str, set[str]]:
        """A place's adjective has a capital too: die Berliner Polizei."""
        names = {key: n for key, n in seen.items() if key[1] != _BEFORE_A_NOUN or translation.endswith("er")}
        adjectives = {form for form, _ in seen.keys() - names.keys()}
        return super().base_form(
            {key: n for key, n in names.items() if key[0] not in adjectives}, translation
        )

    def use(self, text: str, start: int, end: int, role: str) -> str:
        """The preposition and the article, with "?" if the article cannot be told."""
        first, preposition, article = _lead(text, start)
        before = text[:first].rstrip()
        if (
            text[start:end].endswith("er")
            and text[end : end + 1] == " "
            and text[end + 1 : end + 2].isupper()
        ):
            return _BEFORE_A_NOUN
        is_modifier = text[end : end + 1] == "-" or text[start - 1 : start] in ("-", "(", "/")
        is_modifier |= text[end : end + 1] == " " and text[end + 1 : end + 2].isupper() and bool(article)
        if is_modifier or (article and not preposition and before.endswith(",")):  # Or a relative pronoun.
            return ":?"
        is_clear = preposition or article or opens_sentence(text, start)
        is_clear = is_clear or before.rpartition(" ")[2].lower() in _CONJUNCTIONS
        return f"{preposition}:{article if is_clear else '?'}"

    def chances(self, use: str, paradigm: Paradigm) -> Sequence[float]:
        preposition, _, article = use.partition(":")
        governed = _GOVERNS.get(preposition)
        chances = [(case in governed) / len(governed) for case in _CASES] if governed else _OF_A_BARE_NAME
        if article == "?":
            return chances
        if paradigm.gender == _BARE:
            return [chance * (0.01 if article else 1) for chance in chances]
        own = _ARTICLES[paradigm.gender]
        return [
            chance * (own[case] == article if article else 0.04)
            for case, chance in zip(_CASES, chances, strict=True)
        ]

    def is_article(self, word: str) -> bool:
        return word.lower() in _ANY_ARTICLE or word.lower() in _MERGED

    def compounded(self, text: str, span: Span, is_modifier: bool, modifier: str) -> str:
        """Grönland-Haie, not Grönland Haie."""
        start, end = span
        if not (text[start:end].istitle() and text[start:end].isalpha()):
            return text
        if is_modifier and _NOUN_AFTER.match(text, end):
            text = f"{text[:end]}-{text[end + 1 :]}"
        if modifier and text[:start].endswith(f"{modifier} "):
            text = f"{text[: start - 1]}-{text[start:]}"
        return text

    def other_leads(self, before: str, name: str, article: str = "") -> list[str]:
        found = _PHRASE_START.search(before)
        assert found
        word, determiner, adjectives = (found[group] or "" for group in ("word", "determiner", "adjectives"))
        word, determiner = _MERGED.get(word.lower().strip(), (word.strip(), determiner.lower().strip()))
        stem = (
            re.sub("(?<=...)e[mnrs]?$", "", determiner) if determiner not in ("unser", "euer") else determiner
        )
        if determiner and determiner not in _ANY_ARTICLE:
            is_weak = stem in ("dies", "jen", "jed", "welch")
            options = [(stem + own, ending) for own, ending in (_AFTER_DIESER if is_weak else _AFTER_EIN)]
        else:
            bare = [("", ending) for ending in ("e", "er", "es", "en", "em")]
            options = [
                *(_AFTER_DER if determiner or not adjectives else ()),
                *(bare if not (determiner and adjectives) else ()),
            ]
        leads = [before]
        if article and (not determiner or determiner in _ANY_ARTICLE):
            fitting = {
                one for own in _ARTICLES.values() if own[NOM] == article.lower() for one in own.values()
            }
            leads, options = [], [option for option in _AFTER_DER if option[0] in (fitting or _ANY_ARTICLE)]
        if (cases := _GOVERNS.get(word.lower())) and (not determiner or determiner in _ANY_ARTICLE):
            governed = {"", *(own[case] for own in _ARTICLES.values() for case in cases)}
            options = [option for option in options if option[0] in governed]
        for new, ending in options:
            parts = word.lower(), new
            lead = next((one for one, own in _MERGED.items() if own == parts), " ".join(filter(None, parts)))
            leads.append(
                before[: found.start()] + f"{lead} ".lstrip() + re.sub("e[mnrs]? ", f"{ending} ", adjectives)
            )
        return leads or [before]

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        """Its kind is the preposition, or what else stands before the name's phrase."""
        gender = old.habit.inflection.agreement
        cases = old.habit.inflection.cases.get(form_key(text[start:end]), frozenset())
        first, preposition, article = _lead(text, start)
        before = text[:first].rstrip().rpartition(" ")[2]
        # Any noun has a capital, and a genitive stands beside one.
        beside_a_noun = (
            cases == {GEN} and not article and "-" not in text[start - 1 : start] + text[end : end + 1]
        )
        if not beside_a_noun and (reason := self.longer_name(text, start, end)):
            return reason
        if not gender or bool(article) != (gender != _BARE) or text[end : end + 1] == "'":
            return Pass.ARTICLE
        if article:
            cases = frozenset(case for case in cases if _ARTICLES[gender][case] == article)
        if _OTHER_DETERMINER.fullmatch(before) and not (preposition or article):
            return Pass.MODIFIER
        opens = opens_sentence(text, first)
        if preposition:
            cases &= _GOVERNS[preposition]
            kind = preposition
        elif (opens or before.lower() in _CONJUNCTIONS) and NOM in cases:
            cases, kind = frozenset({NOM}), "subject"
        elif not article and old.tag != PER and _INFLECTED.fullmatch(before) and cases != {GEN}:
            return Pass.MODIFIER  # "Das heutige Polen".
        else:
            kind = "noun" if before[:1].isupper() and before[-1].isalpha() else "other"
            cases -= {GEN} if article and kind == "other" and before not in ("und", "oder") else set()
        if not cases:
            return Pass.FORM
        agrees = _REFERS_BACK.match(text, end) or (old.tag != PER and _PRONOUN.search(text, end))
        return Slot(first, end, kind, text[first:start], opens=opens, agrees=bool(agrees), cases=cases)

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        was, gender = old.habit.inflection.agreement, new.habit.inflection.agreement
        word, cases = slot.kind if slot.kind in _GOVERNS else "", slot.cases
        if not gender:
            return Pass.ARTICLE
        if new.is_borrower and new.tag != PER and old.tag == PER and slot.kind in ("noun", "other"):
            return Pass.MODIFIER  # After a title, only a person can stand.
        if (slot.agrees and was != gender) or (NOM in cases and (was == "pl") != (gender == "pl")):
            return Pass.AGREEMENT
        if slot.kind == "noun" and GEN in cases and slot.role in ("of", "'s"):
            cases = frozenset({GEN})
        if (
            old.tag == LOC
            and word in ("auf", "an")
            and slot.role in ("in", "on", "at", "to")
            and was != gender
        ):
            return Pass.ARTICLE  # Islands and rivers choose these.
        if (was == _BARE) != (gender == _BARE):
            if isinstance(changed := _with_or_without_article(slot, word, cases, old, gender), Pass):
                return changed
            word, cases = changed
        articles = {_ARTICLES[gender][case] for case in cases} if gender != _BARE else {""}
        if not (form := one_form(new, cases)) or len(articles) > 1:
            return Pass.FORM
        parts = word, articles.pop()
        lead = next((one for one, own in _MERGED.items() if own == parts), " ".join(filter(None, parts)))
        lead = lead.capitalize() if slot.lead[:1].isupper() or (slot.opens and not slot.lead) else lead
        return Edit(slot.start, slot.end, f"{lead} {form}".lstrip())


def _with_or_without_article(
    slot: Slot, word: str, cases: frozenset[str], old: Name, gender: str
) -> tuple[str, frozenset[str]] | Pass:
    """The preposition and the cases, where only one of the two names has an article."""
    if gender == _BARE:
        if word == "in" and ACC in cases:
            return ("nach", frozenset({DAT})) if old.tag == LOC and slot.role == "to" else Pass.ARTICLE
        return word, cases
    if word == "nach":
        return ("in", frozenset({ACC})) if old.tag == LOC and slot.role == "to" else Pass.ARTICLE
    if word in ("in", "unter", "vor", "hinter", "neben", "zwischen") and slot.role not in ("to", "into"):
        return word, frozenset({DAT})
    if word == "über":
        return word, frozenset({ACC})
    is_whole_phrase = (
        word or slot.kind == "subject" or (cases == {GEN} and slot.kind == "noun" and slot.role == "of")
    )
    return (word, cases) if is_whole_phrase else Pass.ARTICLE


def _lead(text: str, start: int) -> tuple[int, str, str]:
    """Where the preposition and the article before a name start, and each of them."""
    if not (found := _TWO_BEFORE.search(text, max(0, start - 30), start)):
        return start, "", ""
    farther, nearer = (found[1] or "").lower(), found[2].lower()
    if nearer in _MERGED:
        return found.start(2), *_MERGED[nearer]
    if nearer in _ANY_ARTICLE:
        return (found.start(1), farther, nearer) if farther in _GOVERNS else (found.start(2), "", nearer)
    return (found.start(2), nearer, "") if nearer in _GOVERNS else (start, "", "")


def _declined(words: list[str], gender: str) -> Iterator[tuple[tuple[str, ...], float]]:
    """The head is the word before the first in lower case, or else the last: Rat der Stadt."""
    at = next((at - 1 for at, word in enumerate(words) if at and word.islower()), len(words) - 1)
    name, head = " ".join(words), words[at]

    def ending(letters: str) -> str:
        return " ".join([*words[:at], head + letters, *words[at + 1 :]])

    fits = (
        next((own for own, endings in _ENDINGS_OF_GENDER.items() if endings.search(head)), gender) == gender
    )
    chance = 1 if fits else 0.1
    if gender in ("m", "n") and not head.isupper():
        for letters, share in (
            (("es", 0.7), ("", 0.3)) if head[-1] in "sßxz" else (("s", 0.6), ("", 0.25), ("es", 0.15))
        ):
            yield (name, ending(letters), name, name), share * chance
    elif gender == "pl" and head.endswith(("e", "er", "el")):
        yield (name, name, ending("n"), name), 0.7 * chance
        yield (name,) * 4, 0.3 * chance
    else:
        yield (name,) * 4, chance
