"""Pairing, standings and tie-breaks, for matches and the server alike."""
