"""What must come through translation as it is: placeholders, markup, code and addresses."""

import re
from collections import Counter

from entaug.lib.text.addresses import addresses
from entaug.lib.text.view import ENTITY, TAG, Span, unescaped

_TAGS = rf"{TAG}|</?\w+ ?/?>|\[/?(?:[bius]|url|color|size|code|quote)(?:=[^\]]*)?\]|\]\([^()\s]*(?: \"[^\"]*\")?\)"
# Markdown's marks are told from brackets and asterisks by what stands around them.
MARKUP = re.compile(rf"{_TAGS}|!?\[(?=[^\[\]]*\]\([^()\s]*[ )])|\*{{2,3}}(?=[^\s*])|(?<=[^\s*])\*{{2,3}}")
_MARKUP_ALONE = re.compile(rf"{_TAGS}|!?\[|\*{{2,3}}")
_NAME, _PART = r"[A-Za-z_][A-Za-z0-9_]*", r"[A-Za-z0-9_.-]*[A-Za-z0-9_]"
_CODE = (
    r"<(?P<code>code|pre|kbd|samp|script|style)\b[^<>]*>(?s:.{0,2000}?)</(?P=code)>",
    r"<(?P<kept>\w+)\b[^<>]*(?:translate=.no\b|notranslate)[^<>]*>(?s:.{0,2000}?)</(?P=kept)>",
    r"<!--(?s:.{0,500}?)-->|`[^`]+`",
)
_VARIABLES = (
    r"\{\w+, ?\w+(?:,(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)?\}",  # An ICU message, with all its branches.
    r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|[$%#]?\{ ?[^{}\s]*(?: \w+){0,2} ?\}|<%[^<>]*%>|\[\[[\w .-]+\]\]|\$\(\w+\)",
    r"(?<![\d%])%(?:\d+\$|\([\w ]+\))?[-+#0]?\d*(?:\.\d+)?(?:l{0,2}[diu]|[sfxXgec@])(?![a-z]{3})",
    r"%[A-Z_]{2,}%|(?<!\d)%\d\b|%%",
    rf"(?<!\w)\${_NAME}(?:\.{_NAME}|\[[^\]\s]*\])*\|?|(?<=\w)\$[a-z_][a-z0-9_.]*\|?",
)
_NAMES = (
    r"(?<!\w)(?:[A-Za-z]:|\\)(?:\\[^\s\\\"<>]*[^\s\\\"<>.,;:!?)])+\\?",  # C:\Users\Public
    rf"(?<![\w/<])(?:~|\.{{1,2}})?(?:/{_PART}){{2,}}/?",  # /etc/hosts
    r"(?<![A-Za-z0-9_./-])[A-Za-z0-9_./-]*[A-Za-z0-9]{2}\.[a-z][a-z0-9]{1,3}(?![A-Za-z0-9])",  # docs/a1.md
    r"(?<![A-Za-z0-9_])_*[A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)+_*",  # user_id
    r"(?<![^\s(\"'])(?:--[a-z][a-z0-9-]*|[:@#][A-Za-z][A-Za-z0-9_]+)",  # --force, :user, @ann
    r"\\[nrt]",
)
_PLACEHOLDER = re.compile("|".join([*_CODE, MARKUP.pattern, *_VARIABLES, *_NAMES]))
_VARIABLE = re.compile("|".join(_VARIABLES))
_BY_POSITION = re.compile(r"%[-+#0]?\d*(?:\.\d+)?[a-zX@]+|\{\}")


def placeholders(text: str) -> list[Span]:
    """In order. None overlaps another."""
    found: list[Span] = []
    spans = [*(one.span() for one in _PLACEHOLDER.finditer(text)), *addresses(text)]
    spans += [one.span() for one in ENTITY.finditer(text) if not is_text(one)]
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if found and start < found[-1][1]:
            start, end = found[-1][0], max(end, found.pop()[1])
        found.append((start, end))
    return found


def is_text(entity: re.Match[str]) -> bool:
    """Whether it only spells a letter or a mark that a translation may have or not: &eacute;, &apos;."""
    return unescaped(entity) in "&'\"" or unescaped(entity).isalpha()


def is_markup(placeholder: str) -> bool:
    return bool(_MARKUP_ALONE.fullmatch(placeholder))


def keeps_its_turn(placeholder: str) -> bool:
    """Whether it must stay in order with its like: a tag, or a variable that is filled by position."""
    return is_markup(placeholder) or bool(_BY_POSITION.fullmatch(placeholder))


def blanked(text: str, filler: str = " ") -> str:
    """With a filler for each character of a placeholder, so that no offset moves."""
    for start, end in placeholders(text):
        text = text[:start] + filler * (end - start) + text[end:]
    return text


def broken(source: str, output: str) -> list[str]:
    """Those that the output lacks or repeats. Failing that, any that it made up, or has out of turn."""
    wanted, found = ([text[start:end] for start, end in placeholders(text)] for text in (source, output))
    counts = Counter(found)
    lost = [
        one
        for one, n in Counter(wanted).items()
        if n != counts[one] and source.count(one) != _whole(one, output)
    ]
    made_up = [one for one in counts if one not in source and _VARIABLE.fullmatch(one)]
    turns = zip(*(filter(_BY_POSITION.fullmatch, own) for own in (wanted, found)), strict=False)
    swapped = [one for one, other in turns if one != other]
    return lost or made_up or swapped or [tag for tag in _unopened(found) if tag not in _unopened(wanted)]


def _whole(placeholder: str, text: str) -> int:
    """A particle may follow it."""
    return len(re.findall(re.escape(placeholder) + "(?![A-Za-z0-9_])" * placeholder[-1].isalnum(), text))


def _unopened(found: list[str]) -> list[str]:
    """The closing tags that stand before their opening ones."""
    opened, early = Counter[str](), []
    for tag in filter(None, (re.fullmatch(r"<(/?)(\w+).*>", one) for one in found if is_markup(one))):
        opened[tag[2]] += -1 if tag[1] else 1
        early += [tag[0]] * (opened[tag[2]] < 0)
    return early
