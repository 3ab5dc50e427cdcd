"""Translation metrics. Each is statistics for every segment, and a score from their sums."""
