"""What a request must pass before it is parsed: the key, the size limit, and room to wait."""

import asyncio
import hmac

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 5_000_000
MAX_WAITING_REQUESTS = 256
MAX_WAITING_BYTES = 4 * MAX_BODY_BYTES
_SECONDS_FOR_A_BODY = 30

_TOO_LARGE = "The body is over 5 MB. Send fewer reviews at once."


class Gate:
    """Middleware that guards the routes under /v1/. On the event loop, it needs no lock."""

    def __init__(self, app: ASGIApp, api_key: str | None) -> None:
        self._app = app
        self._key = api_key and api_key.encode("utf-8", "surrogateescape")
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1/"):
            await self._app(scope, receive, send)
            return
        request, body = Request(scope, receive), bytearray()
        self._requests += 1
        try:
            self._check(request.headers)
            await self._read(request, body)
            await self._app(scope, _replaying(bytes(body), receive), send)
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await answer(scope, receive, send)
        except ClientDisconnect:
            pass
        finally:
            self._requests -= 1
            self._bytes -= len(body)

    def _check(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").encode("latin-1").partition(b" ")
        if self._key and not (
            scheme.lower() == b"bearer" and hmac.compare_digest(given.strip(), self._key)
        ):
            fix = "Send the header 'Authorization: Bearer KEY' with the server's API key."
            raise HTTPException(401, fix, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        if self._requests > MAX_WAITING_REQUESTS:
            raise _overloaded()

    async def _read(self, request: Request, body: bytearray) -> None:
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                async for part in request.stream():
                    body += part
                    self._bytes += len(part)
                    if len(body) > MAX_BODY_BYTES:
                        raise HTTPException(413, _TOO_LARGE)
                    if self._bytes > MAX_WAITING_BYTES:
                        raise _overloaded()
        except TimeoutError:
            problem = f"The body took over {_SECONDS_FOR_A_BODY} seconds. Send it again."
            raise HTTPException(408, problem, {"Connection": "close"}) from None


def _overloaded() -> HTTPException:
    return HTTPException(503, "The server is overloaded. Try again shortly.", {"Retry-After": "2"})


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
