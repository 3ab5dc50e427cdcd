"""Models that CTranslate2 runs: those that the user converted, and those that entaug converts for a CPU."""
