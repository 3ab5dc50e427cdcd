"""Word aligners. Each takes pairs of token lists, and gives each pair's links as (source, target) indices."""

from collections.abc import Callable, Sequence

Tokens = Sequence[str]
Links = list[tuple[int, int]]
Aligner = Callable[[Sequence[tuple[Tokens, Tokens]]], list[Links]]
