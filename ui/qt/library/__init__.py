"""The library page: finding, importing, exporting and deleting stored games."""
