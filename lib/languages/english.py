"""English: the definite article, a and an, possessives, and verbs that agree."""

import re
from collections.abc import Mapping

from entaug.lib.entries import LOC, PER, TERM, WORK
from entaug.lib.languages.language import Language
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.people import USUAL_ENGLISH
from entaug.lib.languages.slots import MIXED, Edit, Habit, Name, Pass, Slot, habit_from, majority, values_of
from entaug.lib.languages.tokenizing import APOSTROPHE, opens_sentence
from entaug.lib.text.words import word_set

_PREPOSITIONS = word_set(
    "about above across after against along alongside amid among around as at before behind below beside "
    "between beyond by despite during except for from in including inside into like near of on onto outside "
    "over through throughout to toward towards under unlike upon versus via with within without"
)
_CONJUNCTIONS = word_set(
    "and or nor but that if when whenever where whereas while whether because although though since unless "
    "until once than so yet how why what which"
)
_SINGULAR = word_set("is was has does isn wasn hasn doesn")
_PLURAL = word_set("are were have do aren weren haven don")
_VERBS = (_SINGULAR | _PLURAL) | word_set(
    "had did will would can could may might must shall should cannot said says told tells took made became "
    "began came gave went won lost held left met saw wrote sent brought found got kept led paid put set sold "
    "spent spoke thought needs wants seems remains continues believes"
)
_ADVERBS = word_set(
    "also now still then not never always already again too alone today yesterday tomorrow last next this "
    "earlier later itself himself herself just only even however who whose whom the a an it he she they we"
)
_OTHER_FUNCTION_WORDS = word_set(
    "these those its his her their our my your some any no every each both all many most such there here "
    "i you thus meanwhile moreover instead indeed perhaps"
)
_HEADS_WITH_NO_ARTICLE = word_set(
    "province city county state island lake bay street university college school inc airlines news group bank"
)
_ENDS_PHRASE = _PREPOSITIONS | _CONJUNCTIONS | _VERBS | _ADVERBS
_NOUN_PHRASE_STARTS = word_set(
    "the a an this that these those my your his her its our their some any every each all i you he she it we they "
    "me him us them there anyone someone everyone"
)
_QUESTION = re.compile(r"[^.!?]*\?")
_LAST_WORD = re.compile(r"\b[^\W\d_]+$")
_AFTER = re.compile(rf"( ?{APOSTROPHE}s\b| ?{APOSTROPHE}(?= \w))| (\w+)")
# The spelling of these does not tell whether they start with a vowel: a Ukraine, an Uber, an Ohio, a One.
_UNSURE_SOUND = re.compile(r"[Uu]|[Ee][uw]|[Hh]o[nu]|[Hh]eir|[Oo]n[ce]|[A-Z]{4}|[^A-Za-z]")

_MONTHS_AND_DAYS = word_set(
    "January February March April May June July August September October November December "
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday Today Yesterday"
)
_LIKE_AN_ADJECTIVE = re.compile(r"(?:ese|ish|[ei]ans?|icans?)$")


def _neighbours(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The word before, any possessive ending, and the word after. Punctuation gives an empty word."""
    before = ""
    if text[start - 1 : start] == " ":
        before = text[text.rfind(" ", 0, start - 1) + 1 : start - 1].removesuffix(".")
        if not before.isalpha():
            before = "".join(_LAST_WORD.findall(before))
    after = _AFTER.match(text, end)
    return (before, after[1] or "", after[2] or "") if after else (before, "", "")


def _ends_phrase(after: str) -> bool:
    """Whether the name heads its noun phrase, as in "the US said" and not "the US economy"."""
    return not after or after in _ENDS_PHRASE or (after.endswith(("ed", "ly")) and len(after) > 4)


def _lead(word: str) -> str:
    if word in ("a", "an"):
        return "a"
    if word == "the":
        return "the"
    return "bare" if not word or word in _PREPOSITIONS or word in _CONJUNCTIONS else "word"


class English(Language):
    ner_model = "dslim/bert-base-NER"
    function_words = _ENDS_PHRASE | _OTHER_FUNCTION_WORDS
    titles = word_set(
        "mr mrs ms miss dr prof professor sir lady lord king queen prince princess pope president premier "
        "minister chancellor secretary senator sen governor gov mayor judge justice ambassador chairman "
        "chairwoman director ceo spokesman spokeswoman spokesperson representative rep gen coach comrade"
    )
    connectors = Language.connectors | word_set("of the no")
    title_words = connectors | word_set("a an and or to in on at for from with into over under as by vs")
    feminine = USUAL_ENGLISH["f"] | word_set("she her hers herself")
    masculine = USUAL_ENGLISH["m"] | word_set("he him his himself")
    pronouns = word_set("she her herself he his himself")
    divisions = word_set("province city county state district")
    place_words = divisions | word_set(
        "states island islands sea ocean river lake bay gulf peninsula "
        "republic kingdom region street valley coast east west north south"
    )
    organization_words = word_set(
        "agency airlines association bank bureau club college commission committee company congress "
        "corporation council court department fund group inc institute league ministry nations news office "
        "organization organisation party post school service times union university"
    )
    locatives = word_set("in across throughout near")
    speech_verbs = word_set("said says told wrote added asked")

    def is_date(self, text: str) -> bool:
        words = [word for word in text.split() if not word[0].isdigit()]
        return bool(words) and _MONTHS_AND_DAYS.issuperset(words)

    def is_no_name(self, text: str, start: int, end: int) -> bool:
        """Fujian and Brian end as adjectives do, but head their phrase with no article: "in Fujian,"."""
        name, (before, possessive, after) = text[start:end], _neighbours(text, start, end)
        if not _LIKE_AN_ADJECTIVE.search(name):
            return self.is_date(name)
        if (
            possessive.endswith("s")
            or before.lower() in self.titles
            or (after and after in self.speech_verbs)
        ):
            return before.lower() in ("the", "a", "an") or name.endswith("s")
        return not (before.lower() in (*self.locatives, "to", "from") and _ends_phrase(after))

    def reads_as_a_word(self, text: str, start: int, end: int) -> bool:
        """A verb is followed by its object or, in a question, by its subject: "Mark the box", "Will Ann come?"."""
        word, after = text[start:end].lower(), _neighbours(text, start, end)[2]
        if word in _VERBS:
            return after in _NOUN_PHRASE_STARTS or bool(after and _QUESTION.match(text, end))
        return after in (*_NOUN_PHRASE_STARTS, "as") or (word in self.function_words and bool(after))

    def is_article(self, word: str) -> bool:
        return word.lower() == "the"

    def is_modifier(self, text: str, start: int, end: int) -> bool:
        after = _neighbours(text, start, end)[2]
        return not (_ends_phrase(after) or after in self.function_words or after.endswith("ing"))

    def other_leads(self, before: str, name: str, article: str = "") -> list[str]:
        found = re.search(r"\b(?:([Aa])n?|[Tt]he) $", before)
        rest = before[: found.start()] if found else before
        articles = ("a ", "an ") if found and found[1] else ("", "the ")
        return [before, *(rest + article for article in articles)]

    def role(self, text: str, start: int, end: int) -> str:
        before, possessive, after = _neighbours(text, start, end)
        before = before.lower()
        if possessive:
            return "'s"
        if not _ends_phrase(after) and before not in _PREPOSITIONS:
            return "modifier" if before in ("the", "a", "an") or not after.endswith("s") else ""
        if before == "the":
            before = _word_before(text, start - 4)
        if before in _PREPOSITIONS:
            return before
        is_verb = after in _VERBS or after.endswith("ed")
        return "subject" if (is_verb and before not in ("and", "or")) or before in self.speech_verbs else ""

    def cues(self, text: str, start: int, end: int) -> str:
        before, _, after = _neighbours(text, start, end)
        before = before.lower()
        lead = _lead(before)
        cues = f"lead:{lead}"
        if lead == "a":
            cues += " vowel:yes" if before == "an" else " vowel:no"
        elif lead != "word" and _ends_phrase(after) and text[end : end + 1] != "-":
            # After "and" the article may be shared: the UK and US.
            if before not in ("and", "or") and text[start - 1 : start] not in ("(", "-"):
                cues += " article:the" if lead == "the" else " article:none"
            if (after in _SINGULAR or after in _PLURAL) and _is_subject(text, start):
                cues += " number:one" if after in _SINGULAR else " number:many"
        return cues + self.gender_cue(text, before, end)

    def habit(self, name: str, votes: Mapping[str, int]) -> Habit:
        habit = habit_from(votes)
        article = habit.article
        if name.lower().startswith("the "):
            article = "none"
        elif " of " in name and name.split()[0].lower() in self.organization_words:
            article = "the"  # Whatever its headlines did.
        elif not article:
            # Never seen at the head of a phrase: weaker evidence, then the form of the name.
            leads = values_of(votes, "lead")
            seen = majority({"the": leads.get("the", 0), "none": leads.get("bare", 0)}, 0.8)
            article = "none" if seen == "none" else self._article_by_form(name, seen)
        number = habit.number or ("many" if article == "the" and re.search("[a-z]s$", name) else "one")
        return habit._replace(article=article, number=number)

    def guessed_cues(self, name: str, translation: str, kind: str, nouns: Nouns) -> str:
        if name.islower():
            return "article:the"
        return "article:none number:one" if kind == WORK else ""

    def described_cues(self, name: str, nouns: Nouns) -> str | None:
        has_own = name.lower().startswith(("the ", "a ", "an ")) or re.search(rf"{APOSTROPHE}s? ", name)
        is_clause = any(word.lower() in self.function_words - {"of", "the"} for word in name.split())
        return (
            None
            if has_own or is_clause or _looks_plural(name.partition(" of ")[0])
            else "article:the number:one"
        )

    def _article_by_form(self, name: str, seen: str) -> str:
        words = name.lower().split()
        described = len(words) > 1 and (
            "of" in words or words[-1] in self.place_words | self.organization_words
        )
        if described:
            return (
                "the" if seen == "the" or "of" in words or words[-1] not in _HEADS_WITH_NO_ARTICLE else "none"
            )
        return "the" if seen == "the" and name.isupper() else "none"

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        before, possessive, after = _neighbours(text, start, end)
        if reason := self.longer_name(text, start, end):
            return reason
        if re.search(rf"\bO{APOSTROPHE}$", text[max(0, start - 8) : start]):
            return Pass.LONGER_NAME  # O'Hare.
        if (
            possessive
            and possessive[-1] != "s"
            and not (old.text[-1] == "s" and _no_open_quote(text[:start]))
        ):
            return Pass.PUNCTUATION
        lead, head = _lead(before.lower()), _ends_phrase(after)
        first = start - len(before) - 1 if lead in ("the", "a") else start
        if lead in ("the", "a") and text[first:start] != f"{before} ":
            return Pass.PUNCTUATION

        if old.tag == TERM:
            if lead == "word" or not head:
                return Pass.MODIFIER
            kind = lead
        elif lead == "a" or (lead == "the" and not (head and old.habit.article == "the")):
            # "The Trump administration" takes any person, but "the US economy" no "China".
            if old.tag == LOC or head or old.habit.article == "the":
                return Pass.MODIFIER
            kind = "modifier"
        elif lead != "the" and old.habit.article != "none" and old.tag != PER:
            return Pass.ARTICLE  # A headline, or "the eastern US".
        elif lead == "word" and old.tag == LOC and not _is_verb(before):
            return Pass.MODIFIER  # "Mainland China".
        elif old.tag == LOC and _word_before(text, first) in ("on", "at"):
            return Pass.ARTICLE  # "On Capitol Hill", but "in Nanchang".
        elif not head and old.tag == LOC:
            return Pass.MODIFIER  # "Beijing time".
        else:
            kind = "open" if lead != "word" and head else "bare only"
        return Slot(
            first,
            end + len(possessive),
            kind,
            lead=text[first:start],
            trail=possessive,
            opens=opens_sentence(text, first),
            agrees=not possessive and _word_before(text, first) not in _PREPOSITIONS,
        )

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        lead, article = slot.lead, new.habit.article
        if new.is_borrower and new.tag != PER and slot.kind != "open":
            return Pass.MODIFIER  # "President Obama" and "the Apple store" are no places for a title.
        if new.tag == TERM:
            # Terms are count nouns, mass nouns, adjectives: one goes only where the corpus has shown it.
            if new.habit.leads and slot.kind not in new.habit.leads:
                return Pass.ARTICLE
            if _looks_plural(old.text) != _looks_plural(new.text):
                return Pass.AGREEMENT
        elif new.tag == PER:
            lead = "" if slot.kind == "open" else lead
        elif slot.kind == "modifier":
            if new.text.lower().startswith("the "):
                return Pass.ARTICLE
        elif article == MIXED or (slot.kind == "bare only" and article != "none"):
            return Pass.ARTICLE
        elif slot.agrees and old.habit.number != new.habit.number:
            return Pass.AGREEMENT
        elif slot.kind == "open":
            lead = "" if article == "none" else lead or ("The " if slot.opens else "the ")

        if lead.lower() in ("a ", "an "):
            vowel = _starts_with_vowel(new)
            if vowel is None:
                return Pass.ARTICLE
            lead = lead[0] + ("n " if vowel else " ")
        trail = slot.trail
        if trail:
            plural = _looks_plural(new.text) and (article == "the" or new.tag == TERM)
            trail = trail.removesuffix("s") + ("" if plural else "s")
        return Edit(slot.start, slot.end, lead + new.text + trail)


def _word_before(text: str, start: int) -> str:
    return "".join(text[:start].rsplit(None, 1)[-1:]).lower()


def _is_subject(text: str, start: int) -> bool:
    words = [word for word in text[:start].lower().rsplit(None, 2)[-2:] if word != "the"]
    return not words or not (words[-1] in _PREPOSITIONS or words[-1] in ("and", "or"))


def _is_verb(word: str) -> bool:
    return word in _VERBS or word.endswith(("ed", "ing"))


def _looks_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith(("ss", "us", "is"))


def _no_open_quote(before: str) -> bool:
    return not re.search(r"(?<!\w)['‘]\w", before)


def _starts_with_vowel(name: Name) -> bool | None:
    if name.habit.vowel in ("yes", "no"):
        return name.habit.vowel == "yes"
    if re.match(r"[A-Z][A-Z.\d]{1,2}\b", name.text):
        return name.text[0] in "AEFHILMNORSX"  # Spelt out: an FBI, a UN.
    return None if _UNSURE_SOUND.match(name.text) else name.text[0] in "AEIOaeio"
