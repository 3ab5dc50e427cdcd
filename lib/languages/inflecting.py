"""The forms that a name takes in a language, and the ways in which it joins the words beside it."""

from collections.abc import Mapping, Sequence

from entaug.lib.entries import WORK
from entaug.lib.forms import Form
from entaug.lib.languages.slots import Habit, Name, Sightings
from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.text.view import Span


class FormRules(TokenRules):
    quotes = "“", "”"
    knows_grammar = True
    inflects = False  # Whether a name may have several forms.
    inflects_for_gender = False

    def forms(self, name: str) -> tuple[str, ...]:
        """The other forms that the grammar allows a name. Some may be wrong, since they only serve to find it."""
        return ()

    def stem(self, name: str) -> str:
        """Where the grammar is not known: the letters that start any form of a name. Empty if too few."""
        return ""

    def role(self, text: str, start: int, end: int) -> str:
        """A name's part in its sentence, such as "of" or "subject". It hints at the case on the other side."""
        return ""

    def use(self, text: str, start: int, end: int, role: str) -> str:
        """What a mention's surroundings say about its form, in one word of the language's own making."""
        return ""

    def base_form(self, seen: Sightings, translation: str) -> tuple[str, set[str]]:
        """The dictionary form of some strings that start alike, and those of them that are its forms."""
        commonest = max(sorted(seen), key=seen.__getitem__)[0]
        return commonest, {commonest}

    def inflected(self, name: Name, votes: Mapping[str, int], listed: Sequence[Form], gender: str) -> Name:
        """With the inflection that the corpus and the user's forms show. `gender` is by the other side."""
        return name

    def shown_forms(self, name: Name) -> list[Form]:
        """For the user to check."""
        return []

    def as_title(self, name: Name) -> Name | None:
        """In quotes, where it takes no article and never changes. None if a title must agree too."""
        habit = Habit(article="none", number="one", vowel="no")
        return None if self.inflects else Name(name.text.join(self.quotes), WORK, habit, is_borrower=True)

    def contracted(self, before: str, name: str) -> str:
        """The two in a row, with the name's own article merged into a preposition where that is a must."""
        return before + name

    def other_leads(self, before: str, name: str, article: str = "") -> list[str]:
        """The text before a name, with each article and ending that might agree with it instead.

        `article` is the name's own, where that is known.
        """
        return [before]

    def compounded(self, text: str, span: Span, is_modifier: bool, modifier: str) -> str:
        """The text with a noun joined to its neighbours, where the language writes nouns in a row as one word.

        Both are by the source: whether the noun describes the next, and the name that describes it, if any.
        """
        return text
