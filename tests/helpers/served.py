"""The writer's server in a thread of the test, on a loopback port."""

import asyncio
import dataclasses
import functools
import socket
import threading

import uvicorn

from stage_lab.advice.rule_book import rules
from stage_lab.advice.settings import Settings
from stage_lab.checker.checker import Checker
from stage_lab.checker.server.api import create_app
from stage_lab.checker.server.serve import Server
from stage_lab.predictors.rule_parser import RuleParser

CLAUSES = "Wir kaufen das Brot und Sie kochen die Suppe."
REWRITE = "Wir kaufen das Brot.\nUnd Sie kochen die Suppe."
LIST = "Wir brauchen Mehl, Eier, Milch und Zucker."
NOTE = "Sie bekommen einen blauen Ausweis."
PLAIN = "Anna kauft einen Schal."


@functools.cache
def checker():
    """With the rule parser, whose answers do not change when the bundled model does."""
    checker = Checker(RuleParser())
    checker.analyze(PLAIN)  # Loads the pipeline, as `serve` does.
    return checker


def few_rules(settings=None):
    """Those about statements and the stand-in, so that a new rule changes no test of the server."""
    select = ("statements", *({"scarf"} & set(rules())))
    return dataclasses.replace(settings or Settings(), select=select)


class Served:
    """While `answering` is clear, posts get no answer. `held` is set once one waits."""

    def __init__(self, app=None, settings=None, **options):
        self.app = app or create_app(checker(), settings=few_rules(settings), **options)
        self.port = 0
        self.answering, self.held = threading.Event(), threading.Event()
        self.answering.set()

    async def __call__(self, scope, receive, send):
        while scope["method"] == "POST" and not self.answering.is_set():
            self.held.set()
            await asyncio.sleep(0.02)
        await self.app(scope, receive, send)

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._server = Server(uvicorn.Config(self, log_config=None, lifespan="off", ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        return self

    def stop(self, *error):
        self.answering.set()
        self._server.should_exit = True
        self._thread.join()

    __enter__, __exit__ = start, stop
