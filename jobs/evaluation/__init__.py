"""Scoring translations, by metrics and by judges. No Spark."""
