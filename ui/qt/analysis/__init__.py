"""The analysis page: a game's tree, an engine's lines and the review."""
