"""The app on a port of this machine."""

import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn

from aspectlens.app.store.folder import Folder
from aspectlens.app.web.application import create_app
from aspectlens.app.web.guard import Guard, Keys
from aspectlens.app.work.memory import share_freed_memory
from aspectlens.app.work.session import Sessions
from aspectlens.errors import AspectlensError, Notify

_USUAL_PORT = 8417


def run(path: Path, port: int | None, opens_browser: bool, workers: int, notify: Notify) -> None:
    """Serves until Ctrl-C or SIGTERM. With no `port`, it takes the usual or a free one."""
    share_freed_memory()
    folder = Folder(path)
    listener = _listen(port)
    keys = Keys(listener.getsockname()[1], folder.address_prefix())
    app = Guard(create_app(Sessions(folder, workers)), keys)
    notify(f"Studies are kept in {folder.path}. To stop the app, press Ctrl-C.")
    notify(f"Open {keys.address()}")
    if opens_browser:
        address = keys.address(single_use=True)
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(
        app,
        ws="none",
        access_log=False,  # it would hold the secret
        log_level="warning",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        problem = f"Cannot listen on port {port}: {error.strerror}."
        raise AspectlensError(f"{problem} Give another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
