"""The address of a web service, in one spelling."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from knights.text.errors import UsageError
from knights.text.language import _

_USUAL_PORTS = {"https": 443, "http": 80}


def site_url(typed: str) -> str:
    """Plain HTTP would show a token to the network, so it is for this machine alone."""
    text = typed.strip()
    try:
        parts = urlsplit(text if "://" in text else f"https://{text}")
        host, port = (parts.hostname or "").rstrip(".").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or parts.scheme not in _USUAL_PORTS or "@" in parts.netloc or " " in text:
        raise UsageError(_("a site's address looks like https://example.org"))
    if parts.scheme == "http" and not is_loopback(host):
        raise UsageError(_("only an address on this machine may use http; use https"))
    host = f"[{host}]" if ":" in host else host
    suffix = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{host}{suffix}{parts.path.rstrip('/')}"


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
