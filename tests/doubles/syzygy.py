"""A Syzygy table made up for tests: with a rook against a bare king, the rook always wins."""


def write_rook_table(folder):
    magic = bytes.fromhex("71e8235d")
    layout = bytes([0x31, 0, 0x66, 0x44, 0xEE, 0])  # Both sides to move; K, R and k for each.
    values = bytes([0x80, 4, 0x80, 0])  # One value for each side to move: a win, and a loss.
    (folder / "KRvK.rtbw").write_bytes((magic + layout + values).ljust(80, b"\0"))
    return folder
