"""Getting a token through the browser, with PKCE, and giving it up."""

import asyncio
import base64
import hashlib
import secrets
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from urllib.parse import urlencode

from aiohttp import web

from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable
from protocols.lichess import wire
from protocols.lichess.account import LichessAccount, forget_token, saved_token
from protocols.online.web import TokenRefused, WebClient

CLIENT_ID = "Knights"
BROWSER_WAIT = 600.0
_LOOPBACK = "127.0.0.1"


async def authorize(account: LichessAccount, show: Callable[[str], object]) -> LichessAccount:
    """`show` takes the user to an address. Returns the account with its new token."""
    state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(48)
    answer: asyncio.Future[dict[str, str]] = asyncio.get_running_loop().create_future()

    async def redirected(request: web.BaseRequest) -> web.Response:
        given = request.query.get("state", "").encode(errors="replace")
        if answer.done() or not secrets.compare_digest(given, state.encode()):
            return web.Response(status=400, text=_("This is not the login that Knights began."))
        answer.set_result(dict(request.query))
        return web.Response(text=_("You can close this page and go back to Knights."))

    runner = web.ServerRunner(web.Server(redirected, access_log=None), shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, _LOOPBACK, 0).start()
        redirect = f"http://{_LOOPBACK}:{runner.addresses[0][1]}/"
        common = {"client_id": CLIENT_ID, "redirect_uri": redirect}
        digest = hashlib.sha256(verifier.encode()).digest()
        asking = {
            "response_type": "code",
            "scope": " ".join(account.scopes),
            "state": state,
            "code_challenge_method": "S256",
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
        }
        show(f"{account.url}/oauth?{urlencode(common | asking)}")
        query = await asyncio.wait_for(answer, BROWSER_WAIT)
    except TimeoutError:
        raise KnightsError(_("the login in the browser was not finished in time")) from None
    finally:
        await runner.cleanup()
    if query.get("error") == "access_denied":
        raise KnightsError(_("the login was cancelled in the browser"))
    if "code" not in query:
        reason = printable(query.get("error_description") or query.get("error", ""))[:200]
        raise KnightsError(_("the login failed: {reason}").format(reason=reason))
    proof = {"grant_type": "authorization_code", "code": query["code"], "code_verifier": verifier}
    async with aclosing(WebClient(account.url)) as client:
        body = await client.call("POST", "token", "/api/token", common | proof)
    return replace(account, token=wire.read(body, wire.Grant).access_token)


async def give_up_token(account: LichessAccount) -> None:
    """Forgets the saved token, and then has the site revoke it."""
    if token := await asyncio.to_thread(saved_token, account):
        await asyncio.to_thread(forget_token, account)
        async with aclosing(WebClient(account.url, token)) as client:
            with suppress(TokenRefused):  # It is of no use already.
                await client.call("DELETE", "token", "/api/token")
