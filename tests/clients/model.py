"""A stand-in for a model's API. It answers each request with the tool call that the test hands it."""

import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Only a hang takes this long.
PATIENCE = 120


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = queue.Queue()
        self.answers = queue.Queue()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # A client also counts tokens and asks for titles, which are no turns of the agent.
        is_streamed = request.get("stream") or "streamGenerateContent" in self.path
        if not (is_streamed and request.get("tools")):
            self.send_error(404)
            return
        self.server.requests.put(request)
        events = self.server.answers.get(timeout=PATIENCE)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
