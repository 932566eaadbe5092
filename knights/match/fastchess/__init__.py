"""fastchess's command line, schedule, output and PGN."""
