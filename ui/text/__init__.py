"""Chess in a terminal, a line at a time."""
