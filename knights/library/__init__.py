"""All stored games, played and imported: finding, importing, exporting, studying, reviewing."""
