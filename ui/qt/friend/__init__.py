"""Play a friend: host a room, or join one."""
