"""What people see. Thin, so that a script can do all that it does."""
