"""`stage-lab serve`: the API on a socket."""

import dataclasses
import ipaddress
import logging
import os
import socket
from collections.abc import Sequence
from pathlib import Path

import uvicorn

from stage_lab.advice.levels import Level
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.server.api import create_app
from stage_lab.checker.server.languagetool.relay import Relay
from stage_lab.errors import StageLabError
from stage_lab.support.terminal import console

log = logging.getLogger(__name__)


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hang up first. That stops each check, where uvicorn would wait for the longest."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(
    model: str | None,
    host: str,
    port: int,
    allowed_hosts: Sequence[str],
    trust: bool = False,
    level: Level | None = None,
    languagetool: str | None = None,
) -> None:
    if any("*" in name for name in allowed_hosts):
        raise StageLabError("--allow-host takes no wildcard; give each name")
    settings = Settings.beside(Path.cwd())
    settings = dataclasses.replace(settings, level=level or settings.level)
    relay = Relay(languagetool) if languagetool else None
    with _listen(host, port) as listener:
        checker = Checker.load(model, trust)
        # Loads the pipeline now, so that its errors show here and the first answer is quick.
        checker.analyze("Der Dienst startet.")
        address, port = listener.getsockname()[:2]
        if not ipaddress.ip_address(address).is_loopback:
            log.warning("others on the network can reach this page; it has no login or encryption")
        name = f"[{host}]" if ":" in host else host
        app = create_app(checker, [name, *allowed_hosts], settings, relay)
        console.print(f"Open http://{name}:{port}/ in a browser. Ctrl-C stops the server.")
        # The access log would hold the names of writers' files. Java's clients offer an upgrade
        # to HTTP/2: httptools then refuses them, and h11 warns twice for each check.
        config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", http="h11")
        logging.getLogger("uvicorn.error").addFilter(_is_not_about_upgrades)
        Server(config).run([listener])


def _is_not_about_upgrades(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith(("Unsupported upgrade", "No supported WebSocket"))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise StageLabError(f"{host}:{port}: {cause}; choose another --port or --host") from error
    # Connections inherit this. Without it, an answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
