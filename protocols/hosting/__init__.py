"""Builds Managers and their seats."""
