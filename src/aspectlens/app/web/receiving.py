"""A request's body as a file. The name that comes with it is only ever shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect

from aspectlens.app.web.pages import sessions_of
from aspectlens.app.work.uploads import MOST_BYTES, TOO_LARGE
from aspectlens.errors import AspectlensError


def _scratch(request: Request) -> Iterator[Path]:
    with TemporaryDirectory(dir=sessions_of(request).folder.scratch) as folder:
        yield Path(folder)


# A folder that lasts until the answer is sent.
Scratch = Annotated[Path, Depends(_scratch)]


async def _received(request: Request, scratch: Scratch) -> Path:
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise HTTPException(413, TOO_LARGE)
    try:
        with (path := scratch / "received").open("wb") as file:
            async for part in request.stream():
                if file.tell() + len(part) > MOST_BYTES:
                    raise HTTPException(413, TOO_LARGE)
                file.write(part)
    except ClientDisconnect as error:
        raise HTTPException(400, "The upload was broken off. Add the file again.") from error
    return path


Received = Annotated[Path, Depends(_received)]


@contextmanager
def known_as(name: str, path: Path) -> Iterator[str]:
    """Gives the path for a reader, whose messages then have the file's own name in its place."""
    try:
        yield str(path)
    except AspectlensError as error:
        raise AspectlensError(str(error).replace(str(path), name[:200])) from error
