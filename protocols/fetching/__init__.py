"""Bringing a player's games from a site into the library."""
