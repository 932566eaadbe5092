"""A match's settings, from flags or a TOML file."""
