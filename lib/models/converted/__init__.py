"""Models that were converted for CTranslate2."""
