import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from deep_translator.constants import BASE_URLS

ERROR_PAGE = "Error 500 (Server Error)!!1500.That’s an error."


class TranslationPage(BaseHTTPRequestHandler):
    """Answers with the text and its target language, after the faults planned for that request."""

    def do_GET(self):
        server, query = self.server, parse_qs(urlsplit(self.path).query)
        text, target = query["q"][0], query["tl"][0]
        server.asked[text, target] += 1
        fault = server.plan(text, server.asked[text, target])
        if fault == "hang":
            server.closing.wait()
            return
        pages = {"junk": "<html>Are you a robot?", "empty": '<div class="result-container"></div>'}
        pages["error page"] = f'<div class="result-container">{ERROR_PAGE}</div>'
        if fault is None:
            server.answered[text, target] += 1
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        page = pages.get(fault, f'<div class="result-container">{text} {target}</div>')
        self.wfile.write(page.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), TranslationPage)
    server.asked, server.answered, server.closing = Counter(), Counter(), threading.Event()
    server.plan = lambda text, attempt: None
    server.url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setitem(BASE_URLS, "GOOGLE_TRANSLATE", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("STAGE_LAB_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()
