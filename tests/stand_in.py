"""A language model that goes by words, and an OpenAI-compatible server for it on the loopback."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def passages_of(messages):
    return {int(n): text for n, text in re.findall(r"(?m)^\[(\d+)\] (.*)", messages[-1]["content"])}


def topics_of(messages):
    return dict(re.findall(r'(?m)^([A-Z])\. "(.*?)"', messages[-1]["content"]))


class Reader:
    """`answers` gives each topic a pattern. Its passage has a match, whose group is the answer."""

    def __init__(self, answers):
        self.answers, self.sent = answers, []

    def __call__(self, messages, schema):
        self.sent.append(messages)
        if "label" in schema["properties"]:
            return {"label": f"Row {len(self.sent)}"}
        topics = topics_of(messages)
        return {key: self._entry(topics[key], messages) for key in schema["properties"]}

    def _entry(self, topic, messages):
        pattern, *fixed = self.answers.get(topic, "$^").split(" => ")
        for number, text in passages_of(messages).items():
            if found := re.search(pattern, text):
                answer = fixed[0] if fixed else found[found.lastindex or 0]
                return {"reason": "It says so.", "passage": number, "answer": answer}
        return {"reason": "None does.", "passage": 0, "answer": ""}

    @property
    def asked(self):
        return [topic for messages in self.sent for topic in topics_of(messages).values()]


def completion(content, finish_reason="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": usage}


def failure(status, message):
    return status, {"error": {"message": message}}


class StandIn(ThreadingHTTPServer):
    """`respond` takes a request's body and gives a status and a body. By default `reader` does."""

    def __init__(self, reader):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reader, self.respond, self.requests = reader, self.read, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def content(self, body):
        schema = body["response_format"]["json_schema"]["schema"]
        return json.dumps(self.reader(body["messages"], schema))

    def read(self, body):
        return completion(self.content(body))

    def handle_error(self, *_):
        """A client that timed out has gone."""

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        status, reply = self.server.respond(body)
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
