"""The paper's method: mentions, difficulty, diversity, sizes and swaps."""
