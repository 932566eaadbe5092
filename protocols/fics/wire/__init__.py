"""The FICS dialect, read and written here alone, for our client and our server alike."""
