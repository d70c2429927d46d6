"""The app on a port."""

import socket

import uvicorn
from fastapi import FastAPI

from aspectlens.errors import AspectlensError, Notify


def run(app: FastAPI, host: str, port: int, notify: Notify) -> None:
    """Until SIGTERM or Ctrl-C, after which the requests in flight still get their answers."""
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
    # An access log would hold whatever a client put in the address.
    config = uvicorn.Config(app, access_log=False, log_level="warning", server_header=False)
    uvicorn.Server(config).run([listener])
