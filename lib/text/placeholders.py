"""What must come through translation as it is: placeholders, markup, code and addresses."""

import re
from collections import Counter

from entaug.lib.text.addresses import addresses
from entaug.lib.text.view import TAG, Span

MARKUP = re.compile(
    rf"{TAG}|</?\w+ ?/?>|<!--.*?-->|\[/?(?:[bius]|url|color|size|code|quote)(?:=[^\]]*)?\]|\*\*(?=\S)|(?<=\S)\*\*"
)
_KINDS = (
    MARKUP.pattern,
    r"`[^`]+`",
    r"\{\w+, ?\w+(?:,(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)?\}",  # An ICU message, with all its branches.
    r"\{\{[^{}]*\}\}|\{%[^{}]*%\}|[$%#]?\{[^{}\s]*\}",
    r"(?<![\d%])%(?:\d+\$|\(\w+\))?[-+#0]?\d*(?:\.\d+)?(?:l{0,2}[diu]|[sfxXgec@])(?![a-z]{3})|%[A-Z_]{2,}%|(?<!\d)%\d\b|%%",
    r"(?<!\w)\$[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*|\[[^\]\s]*\])*\|?|(?<=\w)\$[a-z_][a-z0-9_.]*\|?",
    r"(?<!\w)(?:[A-Za-z]:|\\)(?:\\[^\s\\\"<>]*[^\s\\\"<>.,;:!?)])+\\?",  # C:\Users\Public
    r"(?<![\w/<])(?:~|\.{1,2})?(?:/[A-Za-z0-9_.-]*[A-Za-z0-9_]){2,}/?",  # /etc/hosts
    r"(?<![A-Za-z0-9_])_*[A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)+_*",  # user_id
    r"\\[nrt]",
)
_PLACEHOLDER = re.compile("|".join(_KINDS))


def placeholders(text: str) -> list[Span]:
    """In order. None overlaps another."""
    found: list[Span] = []
    spans = [*(one.span() for one in _PLACEHOLDER.finditer(text)), *addresses(text)]
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if found and start < found[-1][1]:
            start, end = found[-1][0], max(end, found.pop()[1])
        found.append((start, end))
    return found


def blanked(text: str, filler: str = " ") -> str:
    """With a filler for each character of a placeholder, so that no offset moves."""
    for start, end in placeholders(text):
        text = text[:start] + filler * (end - start) + text[end:]
    return text


def broken(source: str, output: str) -> list[str]:
    """The source's placeholders that the output does not have as often. A particle may follow one."""
    wanted = Counter(source[start:end] for start, end in placeholders(source))
    found = Counter(output[start:end] for start, end in placeholders(output))
    return [
        one
        for one, count in wanted.items()
        if count != found[one] and source.count(one) != _whole(one, output)
    ]


def _whole(placeholder: str, text: str) -> int:
    return len(re.findall(re.escape(placeholder) + "(?![A-Za-z0-9_])" * placeholder[-1].isalnum(), text))
