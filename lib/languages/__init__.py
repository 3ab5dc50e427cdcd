"""What entaug knows of each language. To add one, write a subclass and give it a line in the table."""

from functools import cache

import langcodes

from entaug.lib.errors import EntaugError
from entaug.lib.languages.chinese import Chinese
from entaug.lib.languages.english import English
from entaug.lib.languages.french import French
from entaug.lib.languages.german import German
from entaug.lib.languages.language import Language
from entaug.lib.languages.spanish import Spanish
from entaug.lib.languages.unspaced import Unspaced

LANGUAGES: dict[str, type[Language]] = {
    "de": German,
    "en": English,
    "es": Spanish,
    "fr": French,
    "zh": Chinese,
    "cmn": Chinese,
    "yue": Chinese,
    **dict.fromkeys(["ja", "km", "lo", "my", "th"], Unspaced),
}
_CASED_SCRIPTS = {"Latn", "Cyrl", "Grek", "Armn"}


@cache
def language(code: str) -> Language:
    """The rules for a code such as en, zh-TW or zho_Hans. Any other language gets the plain ones."""
    if not langcodes.tag_is_valid(code):
        raise EntaugError(f"{code} is not a language code. Use one such as en, zh or pt-BR.")
    tag = langcodes.Language.get(code).maximize()
    name = tag.language or code
    return LANGUAGES.get(name, Language)(name, cased=tag.script in _CASED_SCRIPTS)
