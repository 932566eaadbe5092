"""The Play page: games on this machine."""
