"""The app on a port."""

import socket
import sys

import uvicorn
from fastapi import FastAPI

from aspectlens.errors import AspectlensError, Notify
from aspectlens.server.connection import TimedConnection

# A small request takes the GIL dozens of times. By default, a busy thread keeps it 5 ms each time.
_SWITCH_SECONDS = 0.0002


def run(app: FastAPI, host: str, port: int, notify: Notify) -> None:
    """Serves until SIGTERM or Ctrl-C, and then still answers the requests in flight."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise AspectlensError(
            f"Cannot listen on {host!r}, port {port}: {error}. Give another --host or --port."
        ) from error
    # asyncio sets this only on sockets that it made; without it an answer can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = f"[{host}]" if ":" in host else host
    notify(f"Listening on http://{name}:{listener.getsockname()[1]}")
    sys.setswitchinterval(_SWITCH_SECONDS)
    # An access log would hold whatever a client put in the address.
    config = uvicorn.Config(
        app,
        http=TimedConnection,
        ws="none",
        access_log=False,
        log_level="warning",
        server_header=False,
    )
    uvicorn.Server(config).run([listener])
