"""A stand-in for Lichess, and for chess.com's archives, over real HTTP on loopback."""

import asyncio
import base64
import hashlib
import json
import random
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import urlencode

import chess
from aiohttp import web

from tests.doubles.lichess_game import Barred, SiteGame, compat, speed_of

OK = {"ok": True}
_RARELY = 50.0  # Seconds between the keep-alives of a challenge or an export.
_END, _DROP = object(), object()
_SCHEMAS = {
    "gameFull": "GameFullEvent", "gameState": "GameStateEvent", "chatLine": "ChatLineEvent",
    "opponentGone": "OpponentGoneEvent", "gameStart": "GameStartEvent",
    "gameFinish": "GameFinishEvent", "challenge": "ChallengeEvent",
    "challengeCanceled": "ChallengeCanceledEvent", "challengeDeclined": "ChallengeDeclinedEvent",
}  # fmt: skip


@dataclass(eq=False)
class SiteUser:
    name: str
    bot: bool = False
    level: int = 0  # Of the site's AI.
    scopes: tuple = ("board:play", "bot:play", "challenge:write")
    events: "SiteStream | None" = None

    @property
    def id(self):
        return self.name.lower()

    @property
    def token(self):
        return f"lip_secret_of_{self.id}"

    def json(self):
        title = {"title": "BOT"} if self.bot else {}
        return {"id": self.id, "name": self.name, "rating": 1500, **title}

    def tell(self, event):
        if self.events:
            self.events.send(event)


@dataclass(eq=False)
class SiteChallenge:
    id: str
    sender: SiteUser
    recipient: SiteUser
    terms: dict
    color: str = "random"
    rematch_of: str = ""
    status: str = "created"
    reason: str = ""
    streams: list = field(default_factory=list)

    def json(self):
        clock, days = self.terms["clock"], self.terms.get("days")
        control = {"type": "correspondence", "daysPerTurn": days} if days else {"type": "unlimited"}
        if clock:
            control = {"type": "clock", "limit": clock[0], "increment": clock[1], "show": "-"}
        variant = self.terms.get("variant", "standard")
        return {
            "id": self.id, "url": f"http://127.0.0.1/{self.id}", "status": self.status,
            "challenger": self.sender.json(), "destUser": self.recipient.json(),
            "variant": {"key": variant, "name": variant}, "rated": self.terms.get("rated", False),
            "speed": speed_of(clock), "timeControl": control, "color": self.color,
            "finalColor": "black" if self.color == "black" else "white",
            "perf": {"icon": "-", "name": speed_of(clock)},
            **({"rematchOf": self.rematch_of} if self.rematch_of else {}),
        }  # fmt: skip

    def event(self):
        return {"type": "challenge", "challenge": self.json()}


class SiteStream:
    def __init__(self, site, keep_alive=None):
        self._site = site
        self._keep_alive = keep_alive
        self._queue = asyncio.Queue()
        self.silent = False  # The line is dead, and nobody knows.

    def send(self, message, schema=None):
        self._site.note(schema or _SCHEMAS.get(message.get("type")), message)
        self.send_raw(json.dumps(message).encode() + b"\n")

    def send_raw(self, data):
        self._queue.put_nowait(data)

    def end(self):
        self._queue.put_nowait(_END)

    def drop(self, unsent=False):
        """With `unsent`, what is still on its way is lost."""
        while unsent and not self._queue.empty():
            self._queue.get_nowait()
        self._queue.put_nowait(_DROP)

    async def serve(self, request):
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        self._site.streams.add(self)
        try:
            await response.prepare(request)
            while True:
                try:
                    async with asyncio.timeout(self._keep_alive or self._site.keep_alive):
                        data = await self._queue.get()
                except TimeoutError:
                    data = b"\n"
                if data is _DROP:
                    request.transport.close()
                if data in (_END, _DROP):
                    break
                if not self.silent:
                    await response.write(data)
        except ConnectionError:
            pass
        finally:
            self._site.streams.discard(self)
        return response


class LichessSite:
    """Use it with `async with`. Tests act for the other players through its objects.

    `mishaps` maps a part of a path to what befalls its next requests, in turn: an HTTP status,
    "lost" before the site has it, "unanswered" after, "ignored" with an ok, or a response.
    """

    def __init__(self, keep_alive=7.0, recording=True):
        self.keep_alive = keep_alive
        self.takeback_pause = 10.0
        self.most_repeated = 32  # Games, on a new event stream. Its queue drops the first.
        self.chance = random.Random(1)
        self.users, self.games, self.challenges, self.seeks = {}, {}, {}, []
        self.streams = set()
        self.mishaps = {}
        self.requests = []  # Method and path.
        self.tokens_seen = set()
        self.sent = []  # The name of a published schema, and a message.
        self.months = {}  # chess.com's: games by "YYYY/MM".
        self.export_breaks_after = []  # Games, for each of the next exports.
        self.browser_user = None  # Who says yes in the browser.
        self._recording = recording
        self._ids = (f"game{number:04}" for number in count(1))
        self._codes = {}

    async def __aenter__(self):
        game, app = "/api/{api:board|bot}/game", web.Application(middlewares=[self._front])
        app.add_routes(
            [
                web.get("/oauth", self._authorize),
                web.post("/api/token", self._grant),
                web.delete("/api/token", self._revoke),
                web.post("/api/token/test", self._test_token),
                web.get("/api/account", self._account),
                web.get("/api/account/playing", self._playing),
                web.get("/api/users/status", self._statuses),
                web.get("/api/stream/event", self._events),
                web.get(game + "/stream/{id}", self._game_stream),
                web.get(game + "/{id}/chat", self._earlier_chat),
                web.post(game + "/{id}/{call:.+}", self._call),
                web.post("/api/round/{id}/add-time/{seconds}", self._add_time),
                web.post("/api/board/seek", self._seek),
                web.post("/api/challenge/ai", self._challenge_computer),
                web.post("/api/challenge/{name}", self._challenge),
                web.post("/api/challenge/{id}/{answer}", self._answer),
                web.get("/api/games/user/{name}", self._export),
                web.get("/game/export/{id}", self._export_one),
                web.get("/pub/player/{name}/games/{month:.+}", self._archive),
            ]
        )
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        for game in self.games.values():
            game.manager.close()
        for stream in self.streams:
            stream.end()
        await self._runner.cleanup()

    # For tests.

    def user(self, name, **details):
        return self.users.setdefault(name.lower(), SiteUser(name, **details))

    def start(self, white, black, game_id=None, **terms):
        game = SiteGame(self, game_id or next(self._ids), (white, black), **terms)
        self.games[game.id] = game
        self._announce("gameStart", game)
        return game

    def challenge(self, sender, recipient, color="white", rematch_of="", **terms):
        terms = {"clock": (600, 5), **terms}
        made = SiteChallenge(next(self._ids), sender, recipient, terms, color, rematch_of)
        self.challenges[made.id] = made
        for user in (sender, recipient):
            user.tell(made.event() | {"compat": compat(user, speed_of(terms["clock"]))})
        return made

    def answer(self, challenge, answer, reason="generic"):
        del self.challenges[challenge.id]
        done = {"accept": "accepted", "decline": "declined", "cancel": "canceled"}[answer]
        challenge.status = done
        for stream in challenge.streams:
            stream.send({"done": done})
            stream.end()
        players = challenge.sender, challenge.recipient
        if answer == "accept":
            white, black = players[::-1] if challenge.color == "black" else players
            return self.start(white, black, challenge.id, **challenge.terms)
        told = challenge.json()
        if answer == "decline":
            challenge.reason = reason
            told |= {"declineReason": "Not now, thanks.", "declineReasonKey": reason.lower()}
        for user in players:
            user.tell({"type": f"challenge{done.title()}", "challenge": told})
        return None

    def take_seek(self, taker):
        user, terms, stream = self.seeks.pop()
        if stream:
            stream.end()
        return self.start(user, taker, direct=False, **terms)

    def count(self, part):
        return sum(part in request for request in self.requests)

    def game_over(self, game):
        self._announce("gameFinish", game)

    def note(self, schema, message):
        if self._recording and schema:
            self.sent.append((schema, message))

    def _announce(self, kind, game):
        for color in chess.COLORS:
            game.players[color].tell({"type": kind, "game": game.summary(color)})

    # HTTP.

    @web.middleware
    async def _front(self, request, handler):
        if self._recording:
            self.requests.append(f"{request.method} {request.path_qs}")
        self.tokens_seen.add(request.headers.get("Authorization"))
        due = (each for part, each in self.mishaps.items() if part in request.path and each)
        mishap = next(due, [None]).pop(0)
        if isinstance(mishap, int):
            return self._json({"error": "Try again later"}, "Error", mishap)
        if isinstance(mishap, web.Response):
            return mishap
        try:
            response = self._json(OK) if mishap in ("lost", "ignored") else await handler(request)
        except Barred as error:
            response = self._json({"error": str(error)}, "Error", 400)
        if mishap in ("lost", "unanswered"):
            request.transport.close()
        return response

    def _json(self, message, schema="Ok", status=200):
        self.note(schema, message)
        return web.json_response(message, status=status)

    def _caller(self, request, *scopes):
        """Any one of the `scopes` is enough."""
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        user = next((each for each in self.users.values() if each.token == bearer), None)
        if not user or not user.scopes:
            raise web.HTTPUnauthorized(text='{"error":"No such token"}')
        if scopes and not set(scopes) & set(user.scopes):
            raise web.HTTPForbidden(text=json.dumps({"error": f"Missing scope: {scopes[0]}"}))
        return user

    def _seated(self, request):
        api = request.match_info.get("api")
        user = self._caller(request, f"{api}:play" if api else "challenge:write")
        game = self.games.get(request.match_info["id"])
        if not game or user not in game.players:
            raise web.HTTPNotFound(text='{"error":"No such game"}')
        if api and (api == "bot") != user.bot:
            raise Barred("This endpoint is not for this kind of account")
        if api and not compat(user, game.speed, game.direct)[api]:
            raise Barred(f"This game cannot be played with the {api.title()} API")
        return game, bool(game.players.index(user))

    def _games_of(self, user):
        for game in self.games.values():
            if user in game.players and not game.game.result:
                yield game.summary(bool(game.players.index(user)))

    async def _authorize(self, request):
        query = request.query
        assert (query["response_type"], query["code_challenge_method"]) == ("code", "S256")
        self._codes["code1"] = dict(query)
        answer = {"code": "code1"} if self.browser_user else {"error": "access_denied"}
        answer["state"] = query["state"]
        raise web.HTTPFound(f"{query['redirect_uri']}?{urlencode(answer)}")

    async def _grant(self, request):
        form = await request.post()
        asked = self._codes.pop(form["code"])
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proved = base64.urlsafe_b64encode(digest).decode().rstrip("=") == asked["code_challenge"]
        same = all(form[key] == asked[key] for key in ("redirect_uri", "client_id"))
        if not (proved and same and len(form["code_verifier"]) >= 43):
            raise Barred("invalid_grant")
        grant = {"token_type": "Bearer", "access_token": self.browser_user.token, "expires_in": 1}
        return self._json(grant, "Grant")

    async def _revoke(self, request):
        self._caller(request).scopes = ()
        return web.Response(status=204)

    async def _test_token(self, request):
        token = await request.text()
        known = {
            user.token: {"userId": user.id, "scopes": ",".join(user.scopes), "expires": None}
            for user in self.users.values()
        }
        return self._json({token: known.get(token)}, "TokenTest")

    async def _account(self, request):
        user = self._caller(request)
        profile = {"id": user.id, "username": user.name, "url": self.url, "perfs": {}}
        return self._json(profile | ({"title": "BOT"} if user.bot else {}), "UserExtended")

    async def _statuses(self, request):
        names = request.query["ids"].split(",")
        return self._json([{"id": name, "name": name, "online": True} for name in names], None)

    async def _playing(self, request):
        games = [game | {"status": "started"} for game in self._games_of(self._caller(request))]
        games.sort(key=lambda game: (not game["isMyTurn"], game["secondsLeft"]))
        games = games[: min(50, int(request.query.get("nb", 9)))]
        for game in games:
            del game["compat"]
        waiting = sum(game["isMyTurn"] for game in games)
        return self._json({"nowPlaying": games, "nbMyTurn": waiting}, "NowPlaying")

    async def _events(self, request):
        user = self._caller(request, "challenge:read", "bot:play", "board:play")
        if user.events:
            user.events.end()
        stream = user.events = SiteStream(self)
        for summary in list(self._games_of(user))[-self.most_repeated :]:
            stream.send({"type": "gameStart", "game": summary})
        for challenge in self.challenges.values():
            if user is challenge.recipient:  # Only these are repeated, and without `compat`.
                stream.send(challenge.event())
        try:
            return await stream.serve(request)
        finally:
            if user.events is stream:
                user.events = None

    async def _game_stream(self, request):
        game, color = self._seated(request)
        if color in game.streams:
            game.streams[color].end()
        game.streams.pop(color, None)
        stream = SiteStream(self)
        stream.send(game.full())
        if game.missed:
            game.play(game.missed.pop(0))
        game.streams[color] = stream
        if game.game.result:
            stream.end()
        try:
            return await stream.serve(request)
        finally:
            if game.streams.get(color) is stream:
                del game.streams[color]

    async def _earlier_chat(self, request):
        return self._json(self._seated(request)[0].chat, "PlayerGameChat")

    async def _call(self, request):
        (game, color), call = self._seated(request), request.match_info["call"].rstrip("/")
        if call.startswith("move/"):
            game.on_move_request()
            if request.query.get("offeringDraw") == "true":
                game.act(color, "draw/yes")
            game.move(color, call.removeprefix("move/"))
        elif call == "chat":
            form = await _form(request)
            if len(form["text"]) > 140:
                raise Barred("Too long")
            game.say(game.players[color].name, form["text"], form["room"])
        else:
            game.act(color, call)
        return self._json(OK)

    async def _add_time(self, request):
        game, color = self._seated(request)
        game.give_time(color, int(request.match_info["seconds"]))
        return self._json(OK)

    async def _seek(self, request):
        user, form = self._caller(request, "board:play"), await _form(request)
        terms = _terms(form)
        if terms["days"]:
            self.seeks.append((user, terms, None))
            return self._json({"id": next(self._ids)}, "Seek")
        terms["clock"] = int(float(form["time"]) * 60), int(form["increment"])
        if user.bot or speed_of(terms["clock"]) not in ("rapid", "classical"):
            return self._json({"error": {"global": ["Invalid time control"]}}, None, 400)
        seek = user, terms, SiteStream(self)
        self.seeks.append(seek)
        try:
            return await seek[2].serve(request)
        finally:
            self.seeks = [each for each in self.seeks if each is not seek]

    async def _challenge_computer(self, request):
        user, form = self._caller(request), await _form(request)
        computer = SiteUser(f"Stockfish level {form['level']}", level=int(form["level"]))
        color = form.get("color") != "black"
        game = self.start(*((user, computer) if color else (computer, user)), **_terms(form))
        return self._json(game.created_json(color), "AiGame", 201)

    async def _challenge(self, request):
        user, form = self._caller(request), await _form(request)
        recipient = self.users.get(request.match_info["name"].lower())
        if not recipient:
            raise Barred("No such user")
        challenge = self.challenge(user, recipient, form.get("color", "random"), **_terms(form))
        if str(form.get("keepAliveStream")).lower() != "true":
            return self._json(challenge.json(), "ChallengeJson")
        stream = SiteStream(self, _RARELY)
        challenge.streams.append(stream)
        stream.send(challenge.json(), "ChallengeJson")
        return await stream.serve(request)

    async def _answer(self, request):
        user, answer, form = (
            self._caller(request),
            request.match_info["answer"],
            await _form(request),
        )
        challenge = self.challenges.get(request.match_info["id"])
        if not challenge or user is not (
            challenge.sender if answer == "cancel" else challenge.recipient
        ):
            raise web.HTTPNotFound(text='{"error":"Not found"}')
        self.answer(challenge, answer, form.get("reason", "generic"))
        return self._json(OK)

    async def _export(self, request):
        user, query = self.users.get(request.match_info["name"].lower()), request.query
        if not user:
            raise web.HTTPNotFound(text="<html>Not found</html>")
        if "Authorization" in request.headers:
            self._caller(request)
        games = [
            game
            for game in sorted(self.games.values(), key=lambda game: game.created)
            if user in game.players
            and game.created >= int(query.get("since", 0))
            and (game.status not in ("started", "aborted") or query.get("ongoing") == "true")
        ]
        if query.get("finished") == "false":
            games = [game for game in games if game.status == "started"]
        games = games if query.get("sort") == "dateAsc" else games[::-1]
        stream = SiteStream(self, _RARELY)
        most = self.export_breaks_after.pop(0) if self.export_breaks_after else None
        for game in games[:most]:
            last = {"lastFen": game.game.board.fen()} if query.get("lastFen") == "true" else {}
            stream.send(game.exported() | last, "GameJson")
        if most is not None:
            stream.send_raw(b'{"id":"half')
            stream.drop()
        stream.end()
        return await stream.serve(request)

    async def _export_one(self, request):
        return web.Response(text=self.games[request.match_info["id"]].exported()["pgn"])

    async def _archive(self, request):
        name, month = request.match_info["name"], request.match_info["month"]
        if name not in self.users:
            raise web.HTTPNotFound(text='{"code":0,"message":"User not found"}')
        if month == "archives":
            listed = [f"{self.url}/pub/player/{name}/games/{each}" for each in self.months]
            return web.json_response({"archives": listed})
        etag = f'"{len(self.months[month])}"'
        if request.headers.get("If-None-Match") == etag:
            return web.Response(status=304)
        return web.json_response({"games": self.months[month]}, headers={"ETag": etag})


async def _form(request):
    """The real site takes JSON too, which berserk sends."""
    if request.content_type == "application/json":
        given = await request.json() if request.can_read_body else {}
        return {key: value for key, value in given.items() if value is not None}
    return await request.post()


def _terms(form):
    timed = "clock.limit" in form
    return {
        "clock": (int(form["clock.limit"]), int(form["clock.increment"])) if timed else None,
        "days": int(form.get("days", 0)),
        "variant": form.get("variant", "standard"),
        "fen": form.get("fen", ""),
        "rated": str(form.get("rated")).lower() == "true",
    }
