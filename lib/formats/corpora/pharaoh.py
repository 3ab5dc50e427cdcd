"""The user's own alignments: `0-0 1-2`, over the tokens between spaces, source first."""

import re

from entaug.lib.errors import EntaugError

_LINK = re.compile(r"(\d+)[-p?](\d+)")


def parse_links(text: str, line: int, source_tokens: int, target_tokens: int) -> list[tuple[int, int]]:
    links = []
    for part in text.split():
        link = _LINK.fullmatch(part)
        if not link:
            raise EntaugError(f"--alignments, line {line}: {part[:40]} is not a link such as 3-4.")
        if int(link[1]) >= source_tokens or int(link[2]) >= target_tokens:
            raise EntaugError(
                f"--alignments, line {line}: the link {part} lies outside a pair of {source_tokens} and "
                f"{target_tokens} tokens. Links count the corpus's own tokens between spaces, from 0, source first."
            )
        links.append((int(link[1]), int(link[2])))
    return links
