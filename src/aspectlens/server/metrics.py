"""The server's figures for Prometheus. No label holds anything that a client typed."""

import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ROUTES = ("/v1/analyze", "/v1/classify")
_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.reviews = Counter(
            "aspectlens_reviews", "Reviews answered.", ["status"], registry=registry
        )
        self.requests = Counter(
            "aspectlens_requests", "Requests answered.", ["route", "code"], registry=registry
        )
        self.in_flight = Gauge(
            "aspectlens_requests_in_flight", "Requests not yet answered.", registry=registry
        )
        self.seconds = Histogram(
            "aspectlens_request_seconds",
            "From a request's headers to its answer.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )


class Metered:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (route := scope.get("path")) not in _ROUTES:
            await self._app(scope, receive, send)
            return
        started = time.perf_counter()

        async def noting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.requests.labels(route, message["status"]).inc()
                self._metrics.seconds.labels(route).observe(time.perf_counter() - started)
            await send(message)

        with self._metrics.in_flight.track_inprogress():
            await self._app(scope, receive, noting)
