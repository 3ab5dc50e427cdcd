"""A translation model's tokenizer, with its prefix and its tags for the two languages."""

import re
from collections.abc import Sequence
from typing import Any

import langcodes
from langcodes.data_dicts import MACROLANGUAGES

from entaug.lib.errors import EntaugError
from entaug.lib.text.marks import LOST_LETTER

Ids = Sequence[Sequence[int]]
_NEAR = 5  # By langcodes' distance: Bokmål for Norwegian.
_TAG = re.compile(r"[a-z]{2,3}(?:_[A-Za-z]{2,4})?")


class Tokenizing:
    def __init__(self, tokenizer: Any, langs: tuple[str, str], prefix: str) -> None:
        self.tokenizer, self._prefix = tokenizer, prefix
        self.is_multilingual = hasattr(tokenizer, "src_lang")
        if self.is_multilingual:
            known = list(getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab())
            tokenizer.src_lang, tokenizer.tgt_lang = (language_tag(known, code) for code in langs)
        # Whatever the tokenizer adds to an empty target is forced, but for the end of the sentence.
        self.forced: set[int] = set(tokenizer(text_target="")["input_ids"]) - {tokenizer.eos_token_id}

    def encode(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Ids, Ids]:
        options = {"return_attention_mask": False, "return_token_type_ids": False, "truncation": True}
        return (
            self.tokenizer([self._prefix + source for source in sources], **options)["input_ids"],
            self.tokenizer(text_target=list(targets), **options)["input_ids"],
        )


def text_of(tokenizer: Any, ids: Sequence[int]) -> str:
    """Without special tokens, but for the unknown one, which leaves a mark."""
    if tokenizer.unk_token_id not in ids:
        return str(tokenizer.decode(ids, skip_special_tokens=True))
    hidden = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    return str(tokenizer.decode([one for one in ids if one not in hidden])).replace(
        tokenizer.unk_token, LOST_LETTER
    )


def language_tag(known: Sequence[str], code: str) -> str:
    """The model's own name for a language: zh for M2M100, zh_CN for mBART, zho_Hans or pes_Arab for NLLB."""
    if code in known:
        return code
    if not code:
        raise EntaugError("This model translates many languages. Give --source-lang and --target-lang.")
    wanted = langcodes.Language.get(code).maximize()

    def distance(tag: str) -> tuple[bool, bool, int, str]:
        own = langcodes.Language.get(tag)
        is_member = wanted.language not in (own.language, own.prefer_macrolanguage().language)
        return is_member, own.script != wanted.script, langcodes.tag_distance(wanted, own), tag

    if not (fitting := [tag for tag in known if _TAG.fullmatch(tag) and is_language(tag, code)]):
        raise EntaugError(
            f"The model has no tag for the language {code}. Give the language as the model spells it."
        )
    return min(fitting, key=distance)


def is_language(tag: str, code: str) -> bool:
    """Whether a model's tag writes what a code asks for. Indonesian is no Malay, and zh_CN no zh-TW."""
    own, wanted = (langcodes.Language.get(one) for one in (tag, code))
    usual = langcodes.Language.make(language=wanted.language).maximize().script
    script = wanted.maximize().script
    if own.maximize().script != script and (script != usual or {own.script, script} == {"Hans", "Hant"}):
        return False
    # NLLB names one member of a macrolanguage. A member that has two letters of its own is a language apart.
    is_member = MACROLANGUAGES.get(str(own.language)) == wanted.language and (
        len(str(own.language)) > 2 or langcodes.tag_distance(wanted, own) < _NEAR
    )
    return is_member or own.prefer_macrolanguage().language == wanted.prefer_macrolanguage().language
