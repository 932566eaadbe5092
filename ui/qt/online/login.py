"""From what the login form holds to a client. No other part of the page knows the service."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

from protocols.engines.spec import EngineSpec
from protocols.fics.account import Account, save_password, saved_password
from protocols.hosting.fics import FicsClient
from protocols.online.client import AnyClient
from protocols.online.events import Listener

USUAL_TIMESEAL = Account.timeseal


def typed_account(
    host: str, port: int, user: str, password: str, timeseal: int, tls: bool, certificate: str
) -> Account:
    """Raises `UsageError`."""
    trusted = Path(certificate).expanduser() if tls and certificate else None
    return Account(host, port, user, password if user else "", timeseal, tls, trusted)


@dataclass(frozen=True)
class LoginEntry:
    account: Account
    engine: str = ""  # Empty where the person plays.
    accept_all: bool = False
    remember: bool = False

    async def with_saved_password(self) -> "LoginEntry":
        if self.account.password or self.account.anonymous:
            return self
        password = await asyncio.to_thread(saved_password, self.account)
        return replace(self, account=replace(self.account, password=password))

    async def save_password(self) -> None:
        if self.remember and self.account.password:
            await asyncio.to_thread(save_password, self.account)

    def client(self, listener: Listener) -> AnyClient:
        engine = EngineSpec.parse(self.engine) if self.engine else None
        return FicsClient(self.account, listener, engine=engine, accept_all=self.accept_all)
