"""A match's figures: Elo, intervals, the SPRT, and their wording."""
