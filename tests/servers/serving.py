"""A workspace's server on a port of its own, and a client that asks as its page does."""

import json
import shutil
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode, urlsplit

from topicalign.servers.folder import Folder
from topicalign.servers.workspace.server import Server
from topicalign.servers.workspace.session import Session

LEASES = Path(__file__).parents[2] / "examples" / "leases"
CHECKLIST, CORRECTIONS = "topicalign-checklist.toml", "topicalign-corrections.jsonl"
PATIENCE = 240


def filled(folder, checklist=None, names=("alder-street", "birch-court", "dock-road")):
    folder.mkdir(exist_ok=True)
    for name in names:
        shutil.copy(LEASES / f"{name}.txt", folder)
    if checklist is not None:
        (folder / CHECKLIST).write_text(checklist)
    return folder


@contextmanager
def served(folder, llm=None, port=0):
    session = Session(Folder(folder), llm)
    server = Server(session, port)
    thread = Thread(target=server.run)
    thread.start()
    client = Client(server.guard.link)
    client.session, client.opening_link = session, server.guard.opening_link
    try:
        yield client
    finally:
        server.stop()
        thread.join()


class Client:
    def __init__(self, link):
        self.link, self.port, self.token = link, urlsplit(link).port, link.partition("=")[2]

    def send(self, path, body=None, headers=(), **query):
        """The status and the bytes of the reply."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        address = f"/{path}?{urlencode({'token': self.token} | query)}"
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", address, data, dict(headers))
        with connection.getresponse() as reply:
            found = reply.status, reply.read()
        connection.close()
        return found

    def post(self, path, **body):
        status, reply = self.send(path, body)
        assert status == 200, reply

    def refusal(self, path, **body):
        status, reply = self.send(path, body)
        assert status == 400, reply
        return reply.decode()

    def status(self):
        return json.loads(self.send("changes")[1])

    def settled(self):
        deadline = time.monotonic() + PATIENCE
        while (status := self.status())["due"] or status["tasks"]:
            assert time.monotonic() < deadline, status
            time.sleep(0.02)
        return status

    def grid(self):
        self.settled()
        return self.session.review()

    def correct(self, document, topic, seen=(), **fields):
        made = [{"document": document, "topic": topic, **fields}] if fields else []
        self.post("correct", document=document, topic=topic, seen=list(seen), made=made)
        return made

    def form(self, name):
        return next(row["form"] for row in self.status()["rows"] if row["label"] == name)

    def edit(self, topic, **changes):
        form = self.form(topic)
        return self.send("edit", {"was": form, "now": form | changes})
