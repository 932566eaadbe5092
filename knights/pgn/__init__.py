"""The one PGN reader and writer. Nothing is imported here, so a command pays for what it uses."""
