"""Which of a gazetteer's names is the one for a language: by its code and, since codes are loose, by its script."""

from functools import cache, lru_cache
from typing import Any

import langcodes

from entaug.lib.formats.common.language_names import SAME, fit

# Wikimedia's codes that are not BCP 47, or that mean another language there.
_WIKIMEDIA = {
    "sr-el": "sr-Latn",
    "sr-ec": "sr-Cyrl",
    "als": "gsw",
    "zh-yue": "yue",
    "zh-min-nan": "nan",
    "zh-classical": "lzh",
    "be-x-old": "be-tarask",
    "bh": "bho",
}
_IN_ALL_LANGUAGES = "mul"  # Of the Latin script.


@lru_cache(1 << 12)
def _closeness(label: str, wanted: str) -> tuple[int, bool, bool]:
    tag = langcodes.Language.get(wanted).maximize()
    if label == _IN_ALL_LANGUAGES:
        return int(tag.script == "Latn"), False, False
    if not langcodes.tag_is_valid(label := _WIKIMEDIA.get(label, label)):
        return 0, False, False
    own = langcodes.Language.get(label)
    if not (rank := fit(label, wanted)):
        return 0, False, False
    is_told = bool(own.script or own.territory)
    if is_told and own.maximize().script != tag.script:
        return 0, False, False
    is_exact = rank == SAME and own == langcodes.Language.get(wanted)
    return 2 + is_exact + (rank > 1), not own.territory, own.territory == tag.territory


def closeness(label: str, name: str, wanted: str) -> tuple[int, bool, bool] | None:
    """The greater the better. None for a name in another language or script."""
    found = _closeness(label, wanted)
    return found if found[0] and ("-" in label or _is_in_script(name, wanted)) else None


def _is_in_script(name: str, code: str) -> bool:
    """Under `zh` and `sr` stand names in either of their scripts."""
    language, script = _written(code)
    if script in ("Hans", "Hant"):
        to_own, to_other = map(_converter, ("t2s", "s2t") if script == "Hans" else ("s2t", "t2s"))
        # 台 and 岩 are traditional too, though they have older variants.
        is_both = script == "Hant" and name.encode("big5", "ignore").decode("big5") == name
        return bool(is_both or to_own.convert(name) == name or to_other.convert(name) != name)
    return language != "sr" or any("\u0400" <= one <= "\u04ff" for one in name) == (script == "Cyrl")


@cache
def _written(code: str) -> tuple[str | None, str | None]:
    tag = langcodes.Language.get(code).maximize()
    return tag.language, tag.script


@cache
def _converter(way: str) -> Any:
    import opencc

    return opencc.OpenCC(way)
