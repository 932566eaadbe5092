"""The FICS door: people, and anything else that speaks the dialect of freechess.org."""
