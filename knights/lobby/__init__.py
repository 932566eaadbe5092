"""What a server decides: players, seeks, rooms and tournaments.

Imports run one way: `participant`, `server_game`, `player`, `roster` and `entries`, `live_games`,
the ways of getting a game (`challenges`, `seeks`, `rooms`, `round_runner`), `direction` and
`reporter`, and last `lobby`, which joins them.
"""
