import asyncio
import re
import sys

import pytest

from tests.doubles.fics import free_port
from tests.doubles.server import spawn_server


async def log_in(port, *options):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "ui.cli", "fics", "--text", "--host", "127.0.0.1"),
        *("--port", str(port), *options),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate(b"quit\n")
    return process.returncode, " ".join(output.decode().split())


async def test_another_key_than_the_trusted_one_is_refused_with_the_way_on(tmp_path):
    server, port, _ = await spawn_server(tmp_path)
    try:
        key = re.search(r"key is (\w+)", server.greeting)[1]
        status, output = await log_in(port, "--trust", "a" * 20)
        assert status == 1 and f"add --trust {key}" in output
        status, output = await log_in(port, "--trust", key.upper())
        assert status == 0 and "Logged in" in output
    finally:
        server.kill()
        await server.wait()


@pytest.mark.parametrize("options", [["--trust", "k7mw"], ["--trust", "none", "--tls"]])
async def test_a_trust_that_cannot_be_meant_is_a_usage_error(options):
    status, output = await log_in(free_port(), *options)
    assert status == 2 and "--trust needs" in output
