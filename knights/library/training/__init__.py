"""Training: exercises from mistakes, puzzles and repertoires, and when each is due again."""
