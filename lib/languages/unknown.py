"""A language whose grammar is not known. A name goes only where the corpus has shown it in the same way.

"The same way" is with the same ending, after the same short word, and in the same role on the other side.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from os.path import commonprefix

from anyascii import anyascii

from entaug.lib.entries import PER
from entaug.lib.forms import Form
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import (
    MIXED,
    Edit,
    Inflection,
    Name,
    Pass,
    Sightings,
    Slot,
    form_key,
    majority,
    sightings_in,
)
from entaug.lib.languages.unspaced import Unspaced
from entaug.lib.text.sound import distance

# Articles and prepositions are short. An elided one has no space after it.
_SHORT_WORD_BEFORE = re.compile(r"(?<![\w-])(?:([^\W\d_]{1,3}) |([^\W\d_]{1,5}') ?)$")
_MARKED_ENDING = re.compile(r"[:'][^\W\d_A-Z]")  # EU:n, Ankara'da.
_SHORTEST_STEM = 4
_NO_BASE = (
    "no base"  # In place of a gender: the entry is itself an inflected form, so its endings say nothing.
)


class Unknown(Language):
    knows_grammar = False
    inflects = True
    inflects_for_gender = True

    def stem(self, name: str) -> str:
        """An ending may replace a last letter, or change the one before it: Helsinki, Helsingin."""
        last = name.rpartition(" ")[2]
        if not self.cased:
            return name if len(last) > 1 else ""
        if len(last) < _SHORTEST_STEM or not last[-1].islower():
            return ""
        return name[: len(name) - min(2, len(last) - _SHORTEST_STEM)]

    def use(self, text: str, start: int, end: int, role: str) -> str:
        if _MARKED_ENDING.match(text, end) or self.longer_name(text, start, end):
            return "-"
        return f"{self._lead(text, start)}/{role}"

    def _lead(self, text: str, start: int) -> str:
        found = _SHORT_WORD_BEFORE.search(text, max(0, start - 8), start) if self.spaced else None
        return (found[1] or found[2]).lower() if found else ""

    def base_form(self, seen: Sightings, translation: str) -> tuple[str, set[str]]:
        """The translation itself if forms are built on it, else the form that most others are built on."""
        counts: Counter[str] = Counter()
        for (form, use), n in sorted(seen.items()):
            counts[form] += n * (5 if use.endswith("/subject") else 1)
        commonest = counts.most_common(1)[0][0]
        built = {form for form in counts if form.startswith(translation)}
        if commonest in built and (len(built) > 1 or translation in built):
            return translation, built | {
                form for form in counts if form.startswith(self.stem(translation) or translation)
            }
        stem = self.stem(min((form for form in counts if commonest.startswith(form)), key=len))
        forms = {form for form in counts if form == commonest or (stem and form.startswith(stem))}
        longer = {form: sum(other.startswith(form) for other in forms) for form in forms}
        return min(forms, key=lambda f: (-longer[f], len(f), -counts[f], distance(f, translation), f)), forms

    def inflected(self, name: Name, votes: Mapping[str, int], listed: Sequence[Form], gender: str) -> Name:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        if not (name.is_borrower or _is_a_base(name.text, sightings_in(votes))):
            return name._replace(habit=name.habit._replace(inflection=Inflection(agreement=_NO_BASE)))
        for (form, use), n in sightings_in(votes).items():
            if use != "-":
                ending = _ending(form, name.text)
                seen[f"{ending}/{use}"][form if ending else name.text] += n
        forms = {use: form for use, own in seen.items() if (form := majority(own, 0.8)) != MIXED}
        return name._replace(habit=name.habit._replace(inflection=Inflection(forms)))

    def shown_forms(self, name: Name) -> list[Form]:
        return [Form(form) for form in sorted({*name.habit.inflection.forms.values()} - {name.text})]

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        """Its kind is the old name's ending and the short word before it."""
        slot = super().slot(text, start, end, old)
        if isinstance(slot, Pass) or _MARKED_ENDING.match(text, end):
            return slot if isinstance(slot, Pass) else Pass.FORM
        return slot._replace(kind=f"{_ending(text[start:end], old.text)}/{self._lead(text, start)}")

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        forms = new.habit.inflection.forms
        if _NO_BASE in (old.habit.inflection.agreement, new.habit.inflection.agreement):
            return Pass.FORM
        form = forms.get(f"{slot.kind}/{slot.role}")
        if not form and slot.kind == "/" and (not forms or new.is_borrower) and _is_plain(old, slot):
            form = new.text  # All that can be said for a name that the corpus lacks.
        if not form:
            return Pass.FORM
        # Where nouns have genders, their last sound mostly shows it.
        if self.spaced and slot.role == "subject" and new.tag != PER and _ends_in_a(old) != _ends_in_a(new):
            return Pass.AGREEMENT
        return Edit(slot.start, slot.end, form)


class UnknownUnspaced(Unknown, Unspaced):
    def stem(self, name: str) -> str:
        return ""


def _is_a_base(name: str, seen: Sightings) -> bool:
    """A base is no longer than its other forms, and they are built on it unless it is the usual subject."""
    own = form_key(name)
    others = {form_key(form) for form, _ in seen} - {own}
    if not others or any(form.startswith(own) for form in others):
        return all(len(form) >= len(own) for form in others)
    subjects = Counter[str]()
    for (form, use), n in seen.items():
        subjects[form_key(form)] += n * use.endswith("/subject")
    is_listed_only = own not in subjects  # The user's own base form, which the corpus lacks.
    return is_listed_only or (subjects[own] > 1 and 2 * subjects[own] > subjects.total())


def _ending(form: str, base: str) -> str:
    """What a form has in place of its base's end, less the accents in which vowel harmony shows."""
    form, base = form_key(form), form_key(base)
    if form == base:
        return ""
    ending = unicodedata.normalize("NFD", form[len(commonprefix([form, base])) :])
    return "+" + "".join(letter for letter in ending if not "\u0300" <= letter < "\u0370")


def _is_plain(old: Name, slot: Slot) -> bool:
    """Whether the slot takes a base form: as a subject does, or any slot of a name that never changes."""
    uses = old.habit.inflection.forms
    return slot.role in ("subject", "") or not any(use.startswith("+") for use in uses)


def _ends_in_a(name: Name) -> bool:
    return anyascii(name.text).endswith("a")
