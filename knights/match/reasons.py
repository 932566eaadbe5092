from knights.match.cutechess.endings import TERMINATIONS, reason_for

__all__ = ["TERMINATIONS", "kind_of", "reason_for"]


def kind_of(reason: str) -> str:
    return reason
