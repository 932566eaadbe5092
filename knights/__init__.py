"""Decisions about games of chess: no Qt, no sockets, no child processes."""
