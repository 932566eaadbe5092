"""Lichess: the Board API for a person, and the Bot API for an engine."""
