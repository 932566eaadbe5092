from knights.builtin.xboard import XBoardSession

XBoardSession.serve()
