"""The bot door: the server calls, and the bot answers."""
