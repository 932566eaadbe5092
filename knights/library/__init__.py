"""All stored games, played and imported: `shelf` finds and keeps them, `intake` reads them in."""
