"""What a server decides: players, seeks, rooms and tournaments."""
