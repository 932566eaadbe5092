"""One line of each kind, and ways to mangle them."""

from tests.doubles.fics import board_line, move_list

PAIRING = "Bob (1600) [black] Ann (----) unrated blitz 5 0"
GAME_LINES = [
    *(board_line(sans) for sans in ("", "e4", "e4 e5", "e4 e5 Nf3", "e4 e5 Nf3 Nc6", "d4")),
    board_line("c4", game=9, names="Cat Dan", relation=0),
    *move_list("e4 e5 Nf3"),
    *move_list("c4", game=9, names="Cat Dan"),
    "Creating: Ann (1500) Bob (1600) rated blitz 5 0",
    "{Game 7 (Ann vs. Bob) Creating rated blitz match.}",
    "{Game 7 (Ann vs. Bob) Continuing rated wild/fr match.}",
    "{Game 7 (Ann vs. Bob) Bob resigns} 1-0",
    "{Game 7 (Ann vs. Bob) Game adjourned by mutual agreement} *",
    "{Game 9 (Cat vs. Dan) Game drawn by repetition} 1/2-1/2",
    "You are now observing game 9.",
    "Game 9: Cat (2100) Dan (2050E) rated standard 15 5",
    "Removing game 9 from observation list.",
    "Game 7: Game clock paused.",
    "Game clock resumed.",
    "Illegal move (e2e5).",
    "Your opponent has added 15 seconds to your clock.",
    "<pf> 3 w=Bob t=draw p=#",
    "<pt> 4 w=Bob t=takeback p=2",
    "<pf> 6 w=Bob t=takeback p=1",
    f"<pf> 5 w=Bob t=match p={PAIRING}",
    "<pf> 8 w=Bob t=match p=Bob (1600) Ann (1500) rated blitz 5 0",
    "<pr> 3",
    "<pr> 4",
    "Bob offers you a draw.",
    "Bob would like to take back 2 half move(s).",
    "Takeback request sent.",
    "Bob declines the takeback request.",
    "You accept the draw request from Bob.",
    "**** Ann has arrived - you can't both be logged in. ****",
    "rematch: Command not found.",
]
OTHER_LINES = [
    "<s> 16 w=Cat ti=02 rt=1997E t=3 i=0 r=u tp=blitz c=W rr=0-9999 a=f f=f",
    "<sr> 16 17",
    "<sc>",
    'Cat(C) (1920) seeking 3 0 unrated blitz [white] m f ("play 95" to respond)',
    " 22 1298 Dan                 3   3 rated   blitz                  0-9999 f",
    f"Challenge: {PAIRING}.",
    "Challenge from Bob removed.",
    "<g1> 7 p=0 t=blitz r=1 u=0,0 it=300,0 i=300,0 pt=0 rt=1500,1600 ts=1,0 m=2 n=0",
    "<b1> game 9 white [PN] black [Q] <- BQ",
    "  9 2100 Cat         2050 Dan        [ sr 15   5]   9:12 -  9:22 (39-39) B:  5",
    "Stored games for Ann:",
    " 1: W Bob             Y [ br  5   0] 39-39 W2   C20 Thu Sep 17, 10:35 EDT 2026",
    "Bob(SR)(TM) tells you: hello there ",
    "\\   and the rest of it",
    "Cat(1740)[9] kibitzes: nice",
    "Dan(U)(53): anyone?",
    "Notification: Bob has arrived.",
    "There is no such game.",
    "Blitz rating adjustment: 1500 --> 1508",
    "pendinfo set.",
    "[G]",
]
LINES = GAME_LINES + OTHER_LINES
_SPLINTERS = [
    "fics% ", "login: ", "\n\r", "\\   ", "[G]\0", "\xff\xfb\x01", "\xff", "\a", "\x1b[7m", " ",
    "-", "0", "-1", "9" * 12, "9" * 5000, "²", "--------", "KKKKKKKK", "none", "--", "(", "\x85",
]  # fmt: skip


def mangled(rng, lines=LINES):
    """A line as it is, or with a word or a few characters changed."""
    line = rng.choice(lines)
    while rng.random() < 0.4:
        words = line.split(" ")
        spare = rng.choice(_SPLINTERS if rng.random() < 0.5 else rng.choice(lines).split(" "))
        if rng.random() < 0.6:
            words[rng.randrange(len(words))] = spare
            line = " ".join(words)
        else:
            cut = rng.randrange(len(line) + 1)
            line = line[:cut] + rng.choice((spare, chr(rng.randrange(256)))) + line[cut + 1 :]
    return line


def pieces(rng, data):
    """`data`, cut up as reads might."""
    while data:
        size = rng.choice((1, 2, 3, 10, 100, 4096))
        yield data[:size]
        data = data[size:]
