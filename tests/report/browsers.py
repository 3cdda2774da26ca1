"""Finding a browser, and driving the stock Firefox, which Playwright cannot, by WebDriver BiDi."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

import pytest
from websockets.sync.client import connect

PATIENCE = 120
KEYS = {"Enter": "\ue007", "Escape": "\ue00c"}
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionEnabled": False,
}
# One process and few frames, which start sooner.
LEAN = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.download.alwaysOpenPanel": False,
    "layout.frame_rate": 10,
    "ui.prefersReducedMotion": 1,
}


def program(variable, *names):
    """The path in this environment variable, or the first of these on PATH. CI must have one."""
    path = next(filter(None, map(shutil.which, [os.environ.get(variable, ""), *names])), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"No {names[0]}: put it on PATH, or set {variable} to its path.")
    return path


@contextmanager
def firefox(folder):
    """Its profile and its downloads go in `folder`."""
    command = [program("FIREFOX", "firefox-esr", "firefox"), "--headless", "--no-remote"]
    (profile := folder / "profile").mkdir()
    settings = (
        OFFLINE | LEAN | {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    )
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command += ["--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    """`faults` has whatever its pages logged or threw."""

    def __init__(self, socket):
        self._socket, self._ids, self._events, self.faults = socket, count(), [], []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "browsingContext.downloadEnd"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        id = next(self._ids)
        self._socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (reply := self._receive()).get("id") != id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def _receive(self):
        message = json.loads(self._socket.recv(PATIENCE))
        if message.get("method") == "log.entryAdded":
            self.faults.append(message["params"]["text"])
        elif message.get("method"):
            self._events.append(message["params"])
        return message

    def downloaded(self):
        while not self._events:
            self._receive()
        return self._events.pop()["filepath"]

    def open(self, path, width=1366):
        size = {"width": width, "height": 625}
        self.send(
            "browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete"
        )
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def evaluate(self, expression):
        source = f"JSON.stringify(({expression}) ?? null)"
        target = {"context": self.context}
        result = self.send("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert result["type"] == "success", result
        return json.loads(result["result"]["value"])

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).textContent")

    def click(self, selector):
        element = f"document.querySelector({selector!r})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center', inline: 'center'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        steps = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *steps])

    def press(self, *keys):
        kinds = "keyDown", "keyUp"
        self._perform(
            "key", [{"type": k, "value": KEYS.get(key, key)} for key in keys for k in kinds]
        )

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])
