"""The user's files: where they are, reading them as text, and the settings."""
