"""Setting up a position, for any page that needs one."""
