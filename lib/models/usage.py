"""How a Hugging Face model is to be called, where the user has not said it all."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import langcodes
from langcodes.data_dicts import MACROLANGUAGES

from entaug.lib.errors import EntaugError
from entaug.lib.languages.identifier import name_of
from entaug.lib.languages.prompts import TAG_LAST
from entaug.lib.models.fairseq.vocabulary import load_sentencepiece
from entaug.lib.models.files import USAGE
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.tokens import is_language
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import USAGE_FORMAT, refuse_later_format, upgraded_usage

_TAG = re.compile(r">>[^<>\s]+<<|<2[a-z]{2,3}(?:_\w+)?>")  # OPUS-MT's and MADLAD's.


def read_json(folder: str, name: str) -> dict[str, Any]:
    """Empty if there is no such file."""
    file = Path(folder, name)
    try:
        return dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (ValueError, TypeError):
        raise EntaugError(f"Cannot load {folder}: its {name} is damaged.") from None


def as_json(how: Scoring) -> dict[str, str]:
    return {
        "source_lang": how.langs[0],
        "target_lang": how.langs[1],
        "model_prefix": how.prefix,
        "prompt": how.prompt,
    }


def remembered_by(folder: str, with_names: bool = False) -> dict[str, Any]:
    """What `finetune` recorded of its model. Empty for any other model.

    Only `with_names` reads beyond the model's folder, which nothing but further training may depend on.
    """
    if not (usage := read_json(folder, USAGE)):
        return {}
    report = partial(read_json, str(Path(folder).parent), "report.json")
    usage = upgraded_usage(usage, report if with_names else dict)
    refuse_later_format(folder, usage["format_version"], USAGE_FORMAT)
    return usage


class Taught(NamedTuple):
    """The letters that `finetune` gave a model. It has learnt them only in those source names."""

    letters: str = ""
    names: tuple[str, ...] = ()  # Those that have one.

    @staticmethod
    def of(folder: str) -> "Taught":
        usage = remembered_by(folder)
        letters, names = set(usage.get("new_tokens", "")), [source for source, _ in usage.get("names", [])]
        if not names:  # With none on record, the letters cannot be confined to them.
            return Taught()
        return Taught("".join(letters), tuple(filter(letters.intersection, names)))


def as_remembered(folder: str, how: Scoring) -> Scoring:
    """A model that entaug has tuned supplies whatever is not given."""
    remembered = remembered_by(folder)
    source, target, prefix, prompt = (
        given or remembered.get(name, "") for name, given in as_json(how).items()
    )
    return replace(how, langs=(source, target), prefix=prefix, prompt=prompt)


def with_prefix(folder: str, given: Scoring) -> Scoring:
    """Without its prefix, a model that has several targets translates into any of them."""
    how = as_remembered(folder, given)
    tasks = read_json(folder, "config.json").get("task_specific_params") or {}
    prefixes = {
        (task.split("_")[1], task.split("_")[3]): own["prefix"]
        for task, own in tasks.items()
        if re.fullmatch("translation_[a-z]+_to_[a-z]+", task) and "prefix" in own
    }
    how = replace(how, langs=_languages(folder, how, prefixes))
    if "seed-x" in how.model.lower() and not (how.prefix or how.prompt or remembered_by(folder)):
        return replace(how, prompt=TAG_LAST)  # Only its name tells it from any other Mistral.
    vocabulary = _vocabulary(folder)
    tags = [token for token in vocabulary if _TAG.fullmatch(token)]
    if how.prefix:
        # A remembered prefix is the one that the model was tuned with, even if it reads it as an unknown word.
        if given.prefix and (tags or Path(folder, "source.spm").exists()):
            _check_tag(how, tags)
        return how
    if known := next(
        (prefix for langs, prefix in prefixes.items() if all(map(_is_same, langs, how.langs))), ""
    ):
        return replace(how, prefix=known)
    if example := next(iter([*prefixes.values(), *(f"{tag} " for tag in _fitting_first(tags, how))]), None):
        raise EntaugError(
            f"{how.model} must be told its target language. Give a --model-prefix such as '{example}'."
        )
    # Conversion drops the config that lists T5's prefixes. Without one it copies, or picks a language for each line.
    if Path(folder, "model.bin").exists() and "<extra_id_0>" in vocabulary and not remembered_by(folder):
        source, target = name_of(how.langs[0] or "en"), name_of(how.langs[1] or "de")
        raise EntaugError(
            f"{how.model} is a T5, which must be told its task. Give a --model-prefix such as "
            f"'translate {source} to {target}: ', or ' ' if it was trained with none."
        )
    return how


def _fitting_first(tags: list[str], how: Scoring) -> list[str]:
    return sorted(tags, key=lambda tag: not _asks_for(tag, how.langs[1]))


def _asks_for(tag: str, code: str) -> bool:
    """A tag that is no language code, such as >>formal<<, may ask for anything."""
    own = tag.strip("<>").removeprefix("2")
    return not (code and langcodes.tag_is_valid(own)) or is_language(own, code)


def _check_tag(how: Scoring, tags: list[str]) -> None:
    """The tag for the target. One that the model lacks would be read as an unknown word."""
    given = _TAG.match(how.prefix)
    if not (given or tags) or (given and given[0] in tags and _asks_for(given[0], how.langs[1])):
        return
    if not tags:
        raise EntaugError(f"{how.model} has no tags for languages. Leave out --model-prefix.")
    cause = (
        f"is no tag of {how.model}"
        if not given or given[0] not in tags
        else f"is not --target-lang {how.langs[1]}"
    )
    raise EntaugError(
        f"--model-prefix '{how.prefix}' {cause}. Its tags include {' '.join(_fitting_first(tags, how)[:5])}."
    )


def _languages(folder: str, how: Scoring, prefixes: dict[tuple[str, str], str]) -> tuple[str, str]:
    """Refuses languages that the model would ignore, and supplies those that are not given."""
    remembered, tokenizer = remembered_by(folder), read_json(folder, "tokenizer_config.json")
    # A language model and a multilingual one are told the languages, unless a fixed text takes their place.
    prompt = how.prefix or how.prompt
    is_told = (
        "{target_lang}" in prompt
        if prompt
        else "src_lang" in tokenizer or not read_json(folder, "config.json").get("is_encoder_decoder")
    )
    fixed = [langs for langs, prefix in prefixes.items() if prefix.strip() == how.prefix.strip()]
    if remembered and not is_told and prompt == (remembered["model_prefix"] or remembered["prompt"]):
        fixed.append((remembered["source_lang"], remembered["target_lang"]))
    codes = (str(tokenizer.get(f"{side}_lang") or "") for side in ("source", "target"))
    source, target = map(_one_language, codes, how.langs)
    fixed.append((source, target))
    refuse_other_languages(
        f"{how.model} with the prefix '{how.prefix}'" if how.prefix else how.model, fixed[0], how.langs
    )
    return how.langs[0] or fixed[0][0], how.langs[1] or fixed[0][1]


def _one_language(code: str, given: str) -> str:
    """OPUS-MT has de or deu for a language. Empty for a group: roa, ROMANCE, or msa where Indonesian is given."""
    if len(code) == 2:
        return code
    short = langcodes.standardize_tag(code) if len(code) == 3 and langcodes.tag_is_valid(code) else ""
    is_member = given and MACROLANGUAGES.get(str(langcodes.Language.get(given).language)) == short
    return short if len(short) == 2 and not is_member else ""


def refuse_other_languages(model: str, fixed: tuple[str, str], langs: tuple[str, str]) -> None:
    for side, way, own, given in zip(("source", "target"), ("from", "into"), fixed, langs, strict=True):
        if own and given and not _is_same(own, given):
            raise EntaugError(f"{model} translates {way} {name_of(own)}, but --{side}-lang is {given}.")


def _is_same(code: str, other: str) -> bool:
    return (
        bool(other)
        and len({langcodes.Language.get(one).prefer_macrolanguage().language for one in (code, other)}) == 1
    )


def _vocabulary(folder: str) -> list[str]:
    """A translation model's source tokens, without loading it."""
    for converted in sorted(Path(folder).glob("s*_vocabulary.*")):  # CTranslate2's: shared, or source.
        return listed_tokens(Location.of(converted))
    if not read_json(folder, "config.json").get("is_encoder_decoder", True):
        return []
    if tokens := read_json(folder, "vocab.json"):
        return list(tokens)
    if (pieces := Path(folder, "spiece.model")).exists():
        model = load_sentencepiece(Location.of(pieces))
        return list(map(model.id_to_piece, range(len(model))))
    model = read_json(folder, "tokenizer.json").get("model", {})
    return [piece for piece, _ in model["vocab"]] if model.get("type") == "Unigram" else []


def listed_tokens(file: Location) -> list[str]:
    """A vocabulary of CTranslate2's. Older ones are text, with a token on each line."""
    try:
        content = file.read().decode()
        return list(json.loads(content)) if file.name.endswith(".json") else re.split("\r?\n", content)
    except ValueError:
        raise EntaugError(f"{file} is damaged. Convert the model again.") from None
