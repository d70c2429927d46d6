"""What keeps other web pages, and the machine's other users, away from the studies.

A request needs our own Host (against DNS rebinding), no foreign Origin, and this run's secret. The
secret comes in the first address, and then in a cookie. Browsers send a cookie to every port of a
host, so it is tied to a random path, which a server on another port cannot guess.
"""

import hmac
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "aspectlens"
_MOST_FORM_BYTES = 5_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_SECRET = (
    "This address lacks the app's secret, which is new each time the app starts.\n"
    "Open the address that 'aspectlens app' printed in the terminal. Then this one works too."
)


class Keys:
    """Other users can read a browser's command line, so the key that is put there works once."""

    def __init__(self, port: int, prefix: str) -> None:
        self.port, self.prefix = port, prefix
        self.secret = secrets.token_urlsafe(24)
        self._single_use: str | None = None

    def address(self, single_use: bool = False) -> str:
        key = self.secret
        if single_use:
            key = self._single_use = secrets.token_urlsafe(24)
        return f"http://127.0.0.1:{self.port}{self.prefix}/?key={key}"

    def accepts(self, key: str) -> bool:
        if self._single_use and hmac.compare_digest(key.encode(), self._single_use.encode()):
            self._single_use = None
            return True
        return hmac.compare_digest(key.encode(), self.secret.encode())


class Guard:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys
        self._hosts = {
            f"{name}:{keys.port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, keys = HTTPConnection(scope), self._keys
        if refusal := self._refusal(request):
            await PlainTextResponse(refusal[1], refusal[0], _HEADERS)(scope, receive, send)
            return

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
                if "key" in request.query_params:
                    terms = f"Path={keys.prefix}/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", f"{_COOKIE}={keys.secret}; {terms}")
            await send(message)

        await self._app({**scope, "root_path": keys.prefix}, receive, with_headers)

    def _refusal(self, request: HTTPConnection) -> tuple[int, str] | None:
        headers, keys = request.headers, self._keys
        if (host := headers.get("host")) not in self._hosts:
            return 403, "The app answers only at 127.0.0.1. Open the address that it printed."
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_entering = "key" in request.query_params and request.scope["method"] == "GET"
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            is_foreign and not is_entering
        ):
            return 403, "Other web pages cannot use the app. Open the address that it printed."
        given = (request.query_params.get("key", ""), request.cookies.get(_COOKIE, ""))
        if not (
            request.scope["path"].startswith(f"{keys.prefix}/") and any(map(keys.accepts, given))
        ):
            return 403, _NO_SECRET
        # Files are PUT, and counted as they come. Anything else is read whole.
        is_long = int(headers.get("content-length", 0)) > _MOST_FORM_BYTES
        if request.scope["method"] != "PUT" and (is_long or "transfer-encoding" in headers):
            return 413, "A form must state its length, and be at most 5 MB. Send less at once."
        return None
