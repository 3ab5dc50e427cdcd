"""What entaug knows of each language. To add one, write a subclass and give it a line in the table."""

from collections.abc import Iterable
from functools import cache

import langcodes

from entaug.lib.errors import EXTRAS, EntaugError, need_extra
from entaug.lib.languages.chinese import Chinese
from entaug.lib.languages.czech import Czech
from entaug.lib.languages.english import English
from entaug.lib.languages.french import French
from entaug.lib.languages.german import German
from entaug.lib.languages.japanese import Japanese
from entaug.lib.languages.language import Language
from entaug.lib.languages.russian import Russian
from entaug.lib.languages.spanish import Spanish
from entaug.lib.languages.unknown import Unknown, UnknownUnspaced

LANGUAGES: dict[str, type[Language]] = {
    "cs": Czech,
    "de": German,
    "en": English,
    "es": Spanish,
    "fr": French,
    "ja": Japanese,
    "ru": Russian,
    "zh": Chinese,
    "cmn": Chinese,
    "yue": Chinese,
    **dict.fromkeys(["km", "lo", "my", "th"], UnknownUnspaced),
}
_CASED_SCRIPTS = {"Latn", "Cyrl", "Grek", "Armn"}


@cache
def language(code: str) -> Language:
    """The rules for a code such as en, zh-TW or zho_Hans. Any other language gets the cautious ones."""
    if not langcodes.tag_is_valid(code):
        raise EntaugError(f"{code} is not a language code. Use one such as en, zh or pt-BR.")
    tag = langcodes.Language.get(code).maximize()
    name = tag.language or code
    if name in EXTRAS:
        need_extra(name)
    return LANGUAGES.get(name, Unknown)(name, cased=tag.script in _CASED_SCRIPTS)


def unknown_grammars(codes: Iterable[str]) -> list[str]:
    """A warning for each language that has no rules of its own."""
    return [
        f"The grammar of {langcodes.Language.get(code).language_name()} ({code}) is not known. A name is swapped "
        "in only where the corpus has shown it in the same way, so it may get fewer pairs. Read some of them."
        for code in dict.fromkeys(codes)
        if not language(code).knows_grammar
    ]
