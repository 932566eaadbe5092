"""What any online service has: seeks, challenges, chat, games, and a line that may drop."""
