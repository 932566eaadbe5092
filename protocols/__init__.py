"""Everything that talks to another program."""
