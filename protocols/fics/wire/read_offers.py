"""Patterns for seeks, challenges and offers."""

from protocols.fics.wire import messages as m
from protocols.fics.wire.patterns import (
    ANY_NUMBER,
    ANY_WORD,
    COLORS,
    NAME,
    NUMBER,
    PAIRING,
    RATING,
    TITLES,
    Match,
    optional_number,
    pairing,
    rating,
    reads,
    titles,
)

_TITLE_BITS = {"U": m.TitleBits.GUEST, "C": m.TitleBits.COMPUTER, **m.TitleBits.__members__}
_ALL_BITS = [m.TitleBits(bits) for bits in range(256)]  # Calling the enum is slow.
_ADVERT = (
    rf" ({NUMBER}) w=({NAME}) ti=([0-9a-fA-F]{{2}}) rt=({NUMBER})[ EP]? t=({NUMBER}) i=({NUMBER}) "
    rf"r=([ru]) tp=(\S+) c=([?WB]) rr=({NUMBER})-({NUMBER}) a=([tf]) f=([tf])(?: .*)?"
)
_SOUGHT = (
    rf"(?P<minutes>{NUMBER}) +(?P<increment>{NUMBER}) (?P<rated>rated|unrated) +"
    r"(?P<category>[\w/-]+(?: (?:fr|\d+)(?![\w-]))?)(?: +\[(?P<color>white|black)\])?"
    rf"(?: +(?P<low>{NUMBER})-(?P<high>{NUMBER}))?(?: +(?P<manual>m))?(?: *(?P<formula>f))?"
)
_SEEKER = rf"(?P<name>{NAME})(?P<titles>{TITLES})"
_OBSERVED = rf"(?:Game (?P<game>{NUMBER}): )?(?P<name>{NAME})"
_KIND = r"(?P<kind>[a-z]+)(?: sides)? (?:request|offer)"


@reads("<s>", rf"<s>{_ADVERT}")
@reads("<sn>", rf"<sn>{_ADVERT}")
def _advert(found: Match) -> m.SeekNotice:
    (index, name, bits, strength, minutes, increment, rated, category, color, low, high,
     automatic, formula,
    ) = found.groups()  # fmt: skip
    return m.SeekNotice(
        int(index),
        name,
        int(strength) or None,
        m.ServerTerms(rated == "r", category, int(minutes), int(increment)),
        _ALL_BITS[int(bits, 16)],
        COLORS.get(color),
        int(low),
        int(high),
        manual=automatic == "f",
        formula=formula == "t",
        own=found.string.startswith("<sn>"),
    )


@reads(
    ANY_WORD,
    rf"{_SEEKER} \((?P<rating>{RATING})\) seeking {_SOUGHT} "
    rf'\("play (?P<index>{NUMBER})" to respond\)',
)
@reads(ANY_NUMBER, rf"(?P<index>{NUMBER}) +(?P<rating>[\d+-]{{1,4}})[EP]? +{_SEEKER} +{_SOUGHT}")
def _seek_in_words(found: Match) -> m.SeekNotice:
    bits = sum({int(_TITLE_BITS.get(title, 0)) for title in titles(found["titles"])})
    category = found["category"].replace(" ", "/")
    return m.SeekNotice(
        int(found["index"]),
        found["name"],
        rating(found["rating"]),
        m.ServerTerms(
            found["rated"] == "rated", category, int(found["minutes"]), int(found["increment"])
        ),
        _ALL_BITS[bits],
        COLORS.get(found["color"]),
        int(found["low"] or 0),
        int(found["high"] or 9999),
        manual=found["manual"] is not None,
        formula=found["formula"] is not None,
    )


@reads("<sc>", "<sc>")
def _seeks_cleared(found: Match) -> m.SeeksCleared:
    return m.SeeksCleared()


@reads("<sr>", rf"<sr>((?: {NUMBER})+)")
@reads("Ads", rf"Ads removed:((?: {NUMBER})+)")
@reads("AD_DESTROY:", rf"AD_DESTROY:( {NUMBER})")
def _seeks_removed(found: Match) -> m.SeeksRemoved:
    return m.SeeksRemoved(tuple(map(int, found[1].split())))


@reads("Your", rf"Your seek has been posted with index ({NUMBER})\.")
def _seek_posted(found: Match) -> m.SeekPosted:
    return m.SeekPosted(int(found[1]))


@reads("Your", rf"Your (?:seeks have|seek ({NUMBER}) has) been removed\.")
def _own_seeks_removed(found: Match) -> m.OwnSeeksRemoved:
    return m.OwnSeeksRemoved(optional_number(found[1]))


@reads(ANY_NUMBER, rf"({NUMBER}) ads? displayed\.")
def _sought_end(found: Match) -> m.SoughtEnd:
    return m.SoughtEnd(int(found[1]))


@reads("Challenge:", rf"Challenge: {PAIRING}\.")
@reads("Issuing:", rf"Issuing: {PAIRING}\.")
def _challenge(found: Match) -> m.ChallengeNotice:
    return m.ChallengeNotice(pairing(found), incoming=found.string.startswith("Challenge"))


@reads(
    "Challenge", rf"Challenge (?:(?P<incoming>from)|to) (?P<name>{NAME}) (?:removed|withdrawn)\."
)
@reads(
    ANY_WORD,
    rf"(?P<name>{NAME}), (?:(?P<incoming>who was challenging you)|whom you were challenging), "
    r"has (?:joined|departed).*",
)
@reads("Declining", rf"Declining offer (?P<incoming>from) (?P<name>{NAME}) and offering .*")
def _challenge_gone(found: Match) -> m.ChallengeGone:
    return m.ChallengeGone(found["name"], found["incoming"] is not None)


_PENDING = rf" (?P<index>{NUMBER}) w=(?P<name>{NAME}) t=(?P<kind>\w+) p="
_PARAMETERS = rf"(?:(?P<plies>{NUMBER})|{PAIRING}|.*)"


@reads("<pf>", rf"<pf>{_PENDING}{_PARAMETERS}")
@reads("<pt>", rf"<pt>{_PENDING}{_PARAMETERS}")
def _pending(found: Match) -> m.Pending:
    return m.Pending(
        int(found["index"]),
        found.string.startswith("<pf>"),
        found["name"],
        found["kind"],
        optional_number(found["plies"]),
        pairing(found) if found["first"] else None,
    )


@reads("<pr>", rf"<pr> ({NUMBER})")
def _pending_removed(found: Match) -> m.PendingRemoved:
    return m.PendingRemoved(int(found[1]))


@reads(ANY_WORD, r"(?:Alternate )?(\w+) request sent\.")
def _offer_sent(found: Match) -> m.OfferSent:
    return m.OfferSent(found[1].lower())


@reads(
    ANY_WORD,
    rf"{_OBSERVED} (?:offers (?:you )?a (?P<draw>draw)\."
    r'|(?:would like|requests) to (?P<kind>[a-z]+) the game(?:; type "\w+" to accept)?\.'
    rf"|(?:would like|requests) to take back (?P<plies>{NUMBER}) half move\(s\)\."
    rf"|proposes a different number \((?P<other>{NUMBER})\) of half-move\(s\)[a-z ]*\.)",
)
def _offered(found: Match) -> m.Offered:
    return m.Offered(
        found["name"],
        found["draw"] or found["kind"] or "takeback",
        optional_number(found["plies"] or found["other"]),
        optional_number(found["game"]),
    )


@reads(
    ANY_WORD,
    rf"{_OBSERVED} (?P<answer>accept|decline|withdraw)s "
    rf"(?:(?:the )?{_KIND}\.|your challenge\.|your match offer .*)",
)
@reads(ANY_WORD, rf"{_OBSERVED} has (?P<answer>decline)d the {_KIND}\.")
def _answered(found: Match) -> m.Answered:
    answer = m.Reply(found["answer"])
    return m.Answered(
        found["name"], answer, found["kind"] or "match", optional_number(found["game"])
    )


@reads(
    "You",
    rf"You (?P<answer>accept|decline|withdraw) the (?:{_KIND}|challenge) (?:from|to|of) "
    rf"(?P<name>{NAME})\.",
)
def _you_answered(found: Match) -> m.YouAnswered:
    return m.YouAnswered(found["name"], m.Reply(found["answer"]), found["kind"] or "match")
