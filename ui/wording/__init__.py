"""Values in the user's language, for the window and the text board alike."""
