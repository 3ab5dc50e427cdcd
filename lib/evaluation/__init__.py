"""Test sets, the scores of systems on them, and the analyses of those scores."""
