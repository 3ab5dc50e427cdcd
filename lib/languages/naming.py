"""What tells a name from a word in a language, and a person from a place, with no model."""

from collections.abc import Iterator

from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.text.words import word_set


class NameRules(TokenRules):
    ner_model = ""  # The Hugging Face model that `--tagger auto` takes.
    has_lexicon = False  # Whether `tagged_names` and `tag_of_name` know names, with no capitals to go by.
    capitalizes_each_word = True  # Of a name. If not, its last word may be in lower case.
    # Closed classes of words. Names themselves are never listed: their habits come from the corpus.
    titles = word_set("")  # Lower case. They may stand before a person's name, and are no part of it.
    connectors = word_set("de del da van von bin al")  # Lower-case words inside names.
    title_words = word_set("")  # Those that stay small where every other word of a title has a capital.
    divisions = word_set("")  # Words such as "Province", without which a place keeps its name.
    place_words = word_set("")  # For typing names with no model.
    organization_words = word_set("")
    locatives = word_set("")
    speech_verbs = word_set("")

    @property
    def shows_names(self) -> bool:
        """Whether candidates for names can be found with no model."""
        return self.cased or self.has_lexicon

    def tagged_names(self, text: str) -> Iterator[tuple[str, str]]:
        """The words that the lexicon takes for names, in order, each with its tag."""
        return iter(())

    def pronounced(self, name: str) -> tuple[str, ...]:
        """Each way to read it, in letters that show the sound, if its own do not."""
        return (name,)

    def tag_of_name(self, name: str) -> str:
        """Empty if the lexicon does not know."""
        return ""

    def looks_like_name(self, word: str) -> bool:
        return word[0].isupper()

    def is_date(self, text: str) -> bool:
        """In a language whose months have capitals, as names do."""
        return False

    def is_no_name(self, text: str, start: int, end: int) -> bool:
        """Whether a capitalized word is a date or an adjective, for typing with no model."""
        return False

    def reads_as_a_word(self, text: str, start: int, end: int) -> bool:
        """Whether a sentence's first word is a common one there, though a name is spelt like it."""
        return self.is_function_word(text[start:end])

    def is_modifier(self, text: str, start: int, end: int) -> bool:
        """Whether it may stand before another noun, to describe it: the Greenland shark."""
        return False

    def is_common_noun(self, text: str) -> bool:
        """Whether a lexicon says so, for languages that have no capitals to tell."""
        return False
