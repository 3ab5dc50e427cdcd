"""The translation in a chat model's reply, without what the model says around it."""

import re

import langcodes

from entaug.lib.glossary.lengths import size
from entaug.lib.languages.identifier import known_as, other_language

# A model speaks of its task in English, or in one of the two languages.
_TRANSLATION = re.compile(
    r"translat|übersetz|tradu[cziç]|перев[ое]д|перекла|překlad|preklad|tłumacz|vertal|övers[aä]tt|oversæt|oversett"
    r"|käännö|çevir|翻译|翻譯|译文|譯文|翻訳|번역|ترجم",
    re.IGNORECASE,
)
_UNABLE = re.compile(
    r"\bI(?:['’]m| am)? (?:can['’]?t|can ?not|won['’]t|will not|unable|not able|must decline)|\bas an AI\b"
    r"|\b(?:ich kann|kann ich)\b.*\b(?:nicht|keine)|\bje ne (?:peux|suis pas en mesure)|\bno puedo\b|\bnão posso\b"
    r"|\bnon posso\b|\bне могу\b|\bnemohu\b|\bnemůžu\b|我(?:无法|不能|無法)|できません|수 없습니다",
    re.IGNORECASE,
)
_ASSISTING = re.compile(
    rf"{_TRANSLATION.pattern}|\b(?:help (?:you )?with|assist|comply|fulfil|request|content|provide|AI\b)"
    r"|(?:dabei|damit|hierbei).*helfen|anfrage|aider avec|vous aider|demande|ayudar|solicitud|ajudar|aiutar|помочь"
    r"|запрос|pomoci|帮助|协助|请求|お手伝い|リクエスト|도와",
    re.IGNORECASE,
)
_OPENING = 70  # In characters. A refusal comes to its point within so many.
_NEGATION = re.compile(
    r"n['’]t\b|\b(?:not|cannot|no|never|unable|nicht|kein\w*|nie|ne|n['’]\w+|pas|non|não|не|нет)\b|\bnem[oů]"
    r"|[不无無没沒未]|ない|ません|않|없",
    re.IGNORECASE,
)
_WITH_NEGATION = ("en", "de", "fr", "es", "pt", "it", "ru", "zh", "ja", "ko")
_LEAD_IN = re.compile(r"(?:sure|okay|of course|certainly|here(?: is|['’]s| you| it))\b", re.IGNORECASE)
_LABEL = re.compile(r"([^:：\n]{1,120})[:：][*_]*\s*")
_FENCE = re.compile(r"```\w*|-{3,}")
_ASIDE = re.compile(
    r"\s*(?:[(（\[](?:note|literally|translat)[^()]*[)）\]]\.?|(?<=[.!?] )Note: .*)$", re.IGNORECASE
)
_MARK = re.compile(r"[(（\[:：]")
_WRAPPED = re.compile(r"""(\*\*|["“„«「`])\s*([^"“”„«»「」`*]+?)\s*(?:\*\*|["”“»」`])""")


def translation_in(reply: str, source: str, langs: tuple[str, str]) -> str:
    """Empty for a refusal, and wherever the translation cannot be told from the rest. `source` is one line."""
    lines = [own for line in reply.splitlines() if (own := line.strip()) and not _FENCE.fullmatch(own)]
    # Whatever leads up to a colon at a line's end introduces the translation.
    starts = [at for at, line in enumerate(lines[:-1], 1) if line.rstrip("*_").endswith((":", "："))]
    lines = [_bare(line, source, langs) for line in lines[starts[0] if starts else 0 :]]
    lines = [line for line in lines if line and not _is_talk(line, source, langs)]
    if len(lines) > 1:
        lines = [line for line in lines if line != source and 0.5 < size(line) / max(size(source), 1) < 2]
    return lines[0] if len(lines) == 1 else ""


def _bare(line: str, source: str, langs: tuple[str, str]) -> str:
    label, colons = _LABEL.match(line), [len(re.findall("[:：]", text)) for text in (line, source)]
    if label and colons[0] > colons[1]:
        is_lead_in = known_as(langs[1]) != "en" and _LEAD_IN.match(line) and label[1] not in source
        if is_lead_in or any(_is_a_label(label[1], source, code) for code in langs):
            line = line[label.end() :]
    if (aside := _ASIDE.search(line)) and len(_MARK.findall(line)) > len(_MARK.findall(source)):
        line = line[: aside.start()]
    wrapped = _WRAPPED.fullmatch(line)
    return wrapped[2] if wrapped and not re.search(r"""["“”„«»「」`*‘]|(?<!\w)'""", source) else line


def _is_a_label(text: str, source: str, code: str) -> bool:
    own = langcodes.Language.make(langcodes.Language.get(code or "und").language)
    names = {own.display_name().lower(), own.autonym().lower()}
    words = text.lower().strip("*_# ")
    speaks_of_it = bool(_TRANSLATION.search(text)) and not _TRANSLATION.search(source)
    return speaks_of_it or any(
        words == name or words.endswith((f" in {name}", f" auf {name}")) for name in names
    )


def _is_talk(line: str, source: str, langs: tuple[str, str]) -> bool:
    """A refusal, or a remark in the prompt's language. A copy of the source is for other checks."""
    # Where a source's own "cannot" would not be known, only an answer that speaks of the request counts.
    is_telling = known_as(langs[0]) in _WITH_NEGATION or _ASSISTING.search(line)
    if _UNABLE.search(line[:_OPENING]) and is_telling and not _NEGATION.search(source):
        return True
    words = line.split()
    is_new = 2 * sum(word not in source for word in words) > len(words)
    return is_new and known_as(langs[1]) != "en" and other_language(line, langs[1]) == "en"
