"""The second bundled engine: the Maia networks, which learned their moves from people."""
