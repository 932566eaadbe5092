"""The Matches page: engine matches and tournaments, set up, watched and resumed."""
