"""HTTP connections that time out where a request's headers do not come."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_FOR_HEADERS = 10


class TimedConnection(H11Protocol):
    """Uvicorn's own timer starts only after an answer, and any single byte stops it."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request()

    def on_response_complete(self) -> None:
        self._expect_request()  # first, as uvicorn may start a pipelined request at once
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_timer()

    def _expect_request(self) -> None:
        self._stop_timer()
        self._timer = self.loop.call_later(SECONDS_FOR_HEADERS, self._close_if_still, self.cycle)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _close_if_still(self, last_cycle: object) -> None:
        """Closes the connection unless headers have come, which start a new cycle."""
        if self.cycle is last_cycle:
            self.transport.close()
