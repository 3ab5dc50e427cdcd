"""Whether a model, as it is set up, writes the target language at all.

It is tried on sentences of our own, since the user's text may be a list of labels, or not have arrived yet.
"""

from functools import cache
from importlib import resources

import langcodes
import numpy as np
from langcodes.data_dicts import MACROLANGUAGES

from entaug.lib.errors import EntaugError
from entaug.lib.glossary.lengths import is_cut_short, runs_away
from entaug.lib.languages.identifier import known_as, name_of, other_language
from entaug.lib.models.decoding import Decoded, Decoder, Request
from entaug.lib.models.scoring import Scoring

_SAME_CHANCE = 0.015


@cache
def probes() -> dict[str, list[str]]:
    """The sentences of each language that has some."""
    lines = (resources.files("entaug.lib.languages") / "probes.txt").read_text("utf-8").splitlines()
    return {code: texts for code, *texts in (line.split("|") for line in lines if not line.startswith("#"))}


def probe_pairs(langs: tuple[str, str]) -> list[tuple[str, str]]:
    """English stands in for a language that has none."""
    sources, targets = (probes().get(known_as(code), probes()["en"]) for code in langs)
    return list(zip(sources, targets, strict=True))


def loses_nothing(quick: Decoder, full: Decoder, how: Scoring) -> bool:
    """Whether the two find a translation's tokens about equally likely, the right ones and the model's own."""
    pairs = probe_pairs(how.langs)
    pairs += [(" ".join(side), " ".join(other)) for side, other in [zip(*pairs, strict=True)]]
    drafts = full.translate([Request(source) for source, _ in pairs], 1)
    requests = [Request(source, target=target) for source, target in pairs]
    requests += [one._replace(target=own[0].text) for one, own in zip(requests, drafts, strict=True)]
    exact, rounded = (
        np.exp(np.concatenate([one.logs for one in own.score(requests)])) for own in (full, quick)
    )
    return bool(np.abs(exact - rounded).mean() <= _SAME_CHANCE)


def check_output(decoder: Decoder, how: Scoring) -> None:
    """Most of the sentences must pass, which leaves a weak model room for a slip."""
    source, target = how.langs
    if not target:
        return
    if own := probes().get(known_as(source)):
        rounds, needed = [own], len(own) // 2 + 1
    else:
        # A model that is given a language which it cannot read still writes its own, for some sentence.
        others = [texts[0] for code, texts in probes().items() if code != known_as(target)]
        rounds, needed = [others[:3], others[3:]], 1
    faults = []
    for texts in rounds:
        drafts = [best for best, *_ in decoder.translate([Request(text) for text in texts], 1)]
        found = [(fault_of(*pair, how.langs), *pair) for pair in zip(texts, drafts, strict=True)]
        if sum(not fault for fault, _, _ in found) >= needed:
            return
        faults += [one for one in found if one[0]]
    fault, text, draft = faults[0]
    raise EntaugError(
        f"{how.model} does not translate into {name_of(target)} as it is set up. For '{text}' it wrote "
        f"'{draft.text[:100]}', which is {fault}. Check the model, its direction, and --model-prefix or --prompt. "
        "If all is right, pass --check-languages false."
    )


def fault_of(source: str, draft: Decoded, langs: tuple[str, str]) -> str:
    """Empty for what could be a translation, however poor."""
    if _letters(draft.text) == _letters(source) and _family(langs[0]) != _family(langs[1]):
        return "a copy"
    if not draft.is_whole or runs_away(source, draft.text) or is_cut_short(source, draft.text):
        return "no translation"
    other = other_language(draft.text, langs[1])
    return other and name_of(other)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _family(code: str) -> str:
    """Within one, a right translation may change nothing: en-GB for en, or Bosnian for Croatian."""
    own = str(langcodes.Language.get(code or "und").language)
    return MACROLANGUAGES.get(own, own)
