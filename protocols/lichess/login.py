"""Which token to log in with: the one given, else the saved one, else a new one."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from protocols.lichess.account import LichessAccount, saved_token
from protocols.online.web import TokenRefused


async def log_in_with_token(
    account: LichessAccount,
    attempt: Callable[[LichessAccount], Awaitable[object]],
    obtain: Callable[[LichessAccount], Awaitable[LichessAccount]],
) -> LichessAccount | None:
    """Returns the account if its token was not the saved one."""
    if not account.token and (saved := await asyncio.to_thread(saved_token, account)):
        try:
            await attempt(replace(account, token=saved))
        except TokenRefused:
            pass  # It has expired, or was revoked.
        else:
            return None
    account = account if account.token else await obtain(account)
    await attempt(account)
    return account
