"""The paper's method: the scan, difficulty, diversity, sizes and swaps."""
