"""Text for people: translation, errors, and keeping foreign text harmless."""
