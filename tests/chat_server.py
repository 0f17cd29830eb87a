"""A server on loopback that speaks the OpenAI chat protocol, and replies as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    status: int = 200
    body: object = ""
    headers: tuple = ()


def completion(text, finish_reason="stop"):
    return Raw(body={"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}]})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({"path": self.path, "headers": {k.lower(): v for k, v in self.headers.items()}} | body)
        question = body["messages"][1]["content"].rpartition("Question: ")[2]
        reply = server.replies(question) if callable(server.replies) else server.replies.pop(0)
        if reply is None:  # Never answer.
            server.closing.wait()
            return
        status, content, headers = completion(reply) if isinstance(reply, str) else reply
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for header in (*headers, ("Content-Length", len(data))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    """Its `replies` are a list to give in turn, or a function of the question. `requests` has what it was sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.replies, server.closing = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
