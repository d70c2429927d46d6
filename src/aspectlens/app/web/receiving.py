"""A request's body as a file. The name that comes with it is only ever shown."""

import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

from aspectlens.app.web.pages import sessions_of
from aspectlens.app.work.uploads import MOST_BYTES
from aspectlens.errors import AspectlensError

TOO_LARGE = (
    f"The file is over {MOST_BYTES // 10**6} MB. Split it, or pack it as .gz, and add it again."
)


async def _received(request: Request) -> AsyncIterator[Path]:
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise HTTPException(413, TOO_LARGE)
    path = sessions_of(request).folder.scratch / secrets.token_hex(8)
    try:
        with path.open("wb") as file:
            async for part in request.stream():
                if file.tell() + len(part) > MOST_BYTES:
                    raise HTTPException(413, TOO_LARGE)
                file.write(part)
        yield path
    except ClientDisconnect as error:
        raise HTTPException(400, "The upload was broken off. Add the file again.") from error
    finally:
        path.unlink(missing_ok=True)


Received = Annotated[Path, Depends(_received)]


@contextmanager
def known_as(name: str, path: Path) -> Iterator[str]:
    """Gives the path for a reader, whose messages then have the file's own name in its place."""
    try:
        yield str(path)
    except AspectlensError as error:
        raise AspectlensError(str(error).replace(str(path), name[:200])) from error
