"""Starts the command. Nothing heavy is imported before Ctrl-C is taken care of."""

import os
import signal
import sys

_INTERRUPTED = 130


def main() -> None:
    # An import that is interrupted may fail in any way, and there is nothing to save yet.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
    # NumPy's products are small here, and its threads spin while they wait for a busy core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from aspectlens.cli import app

    run = app.load()
    try:
        signal.signal(signal.SIGINT, usual)
        run()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
