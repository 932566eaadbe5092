"""The board: state, geometry, drawing and input, each apart. Rules come from python-chess."""
