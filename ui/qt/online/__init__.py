"""The page for playing on a FICS server."""
