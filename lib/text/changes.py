"""Comparing two translations of a sentence, to change no more than is needed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from os.path import commonprefix
from string import punctuation

from anyascii import anyascii

_TOKEN = re.compile(r"\s*(?:\w+|[^\w\s])|\s+")


def until_it_rejoins(old: str, new: str) -> str:
    """The new text up to where two words or marks agree with the old again, and the old from there."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    for at, to, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
        if size > 1 and (at or to):
            return "".join([*after[:to], *before[at:]])
    return new


def stretches(old: Sequence[str], new: Sequence[str]) -> list[tuple[slice, slice]]:
    """Where two lists of words differ, in each of them. Places with one or two words between them are one."""
    found: list[tuple[slice, slice]] = []
    for kind, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            if found and start - found[-1][0].stop <= 2:
                start, first = (one.start for one in found.pop())
            found.append((slice(start, end), slice(first, last)))
    return found


def differing_words(old: str, new: str) -> tuple[str, str]:
    """Those of each that the other lacks, with dots between the places."""
    before, after = old.split(), new.split()
    places = stretches(before, after)
    return " … ".join(" ".join(before[at]) for at, _ in places), " … ".join(
        " ".join(after[at]) for _, at in places
    )


def are_forms(one: str, other: str) -> bool:
    """Whether they differ little, and at their ends: heureux and heureuse, Koch and Köchin, but not sein and kein."""
    one, other = (anyascii(text.lower()).strip(punctuation) for text in (one, other))
    shared = len(commonprefix([one, other]))
    return (
        shared >= 2
        and min(len(one), len(other)) - shared <= min(3, shared - 1)
        and abs(len(one) - len(other)) <= 3
    )
