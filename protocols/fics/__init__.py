"""The FICS dialect: wire format, connection and seat."""
