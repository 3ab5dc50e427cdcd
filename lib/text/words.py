"""Word lists, written as running text."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def counted(count: int, one: str, many: str = "") -> str:
    """For a message: 1 name, 2,000 names."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"
