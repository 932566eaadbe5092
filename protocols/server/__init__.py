"""The two doors of `knights serve`: the FICS dialect and bot calls."""
