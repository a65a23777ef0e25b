"""Annotate over HTTP: JSON, TAGME's web API, NIF, and a page to paste text into.

example:
  coreflink serve --port 8000
  curl localhost:8000/annotate --json '{"text": "Ada Lovelace met Babbage."}'
"""

import argparse
import socket
import sys

from joint.commands.annotator_options import add_annotator_arguments, annotator_settings
from textcore.errors import CoreflinkError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")
    add(
        "--max-bytes",
        type=int,
        default=1_000_000,
        metavar="N",
        help="refuse a larger request with 413 (default: %(default)s)",
    )
    add_annotator_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.max_bytes < 1:
        raise CoreflinkError("--max-bytes must be 1 or more")
    try:
        import uvicorn

        from joint.server.app import create_app
    except ModuleNotFoundError as error:
        raise CoreflinkError(
            f'the server needs {error.name}; in the checkout, run: pip install ".[server]"'
        ) from None
    from joint.annotator import Annotator

    with _listen(arguments.host, arguments.port) as listener:
        annotator = Annotator(**annotator_settings(arguments))
        # Loads the models, so that a fault stops the command instead of failing every request.
        annotator.annotate("Ada Lovelace met Charles Babbage. She admired his engine.")
        app = create_app(annotator, max_bytes=arguments.max_bytes)
        # TAGME's clients may put a whole text in the address.
        longest_head = arguments.max_bytes + 65_536
        config = uvicorn.Config(
            app, log_level="warning", http="h11", h11_max_incomplete_event_size=longest_head
        )
        host = f"[{arguments.host}]" if listener.family == socket.AF_INET6 else arguments.host
        print(f"Listening on http://{host}:{listener.getsockname()[1]}", file=sys.stderr)
        uvicorn.Server(config).run(sockets=[listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CoreflinkError(
            f"cannot listen on {host}:{port} ({reason}); choose another --host or --port"
        ) from None
