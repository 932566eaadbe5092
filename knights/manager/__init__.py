"""The Manager, the steps of its events, and the two arbiters."""

from knights.manager.manager import Manager

__all__ = ["Manager"]
