"""A match's adjudication in words, since its results cannot be judged without."""

from knights.match.settings.config import Adjudication
from knights.text.language import _


def adjudication_line(rules: Adjudication) -> str:
    clauses = []
    if draw := rules.draw:
        words = _("draw within {score} cp for {moves} moves from move {after}")
        clauses.append(words.format(**vars(draw)))
    if resign := rules.resign:
        if resign.two_sided:
            words = _("loss at -{score} cp for {moves} moves if both engines agree")
        else:
            words = _("loss at -{score} cp for {moves} moves")
        clauses.append(words.format(**vars(resign)))
    if rules.max_moves:
        clauses.append(_("draw after move {moves}").format(moves=rules.max_moves))
    if rules.syzygy:
        clauses.append(_("Syzygy tablebases"))
    if not clauses:
        return _("Adjudication: none")
    return _("Adjudication: {rules}").format(rules="; ".join(clauses))
