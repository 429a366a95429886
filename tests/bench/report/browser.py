"""Drives headless Chromium over the DevTools protocol, through a pipe.

As a program, it saves a picture of a page: browser.py PAGE.html OUT.png|OUT.pdf [WIDTH [HEIGHT]]
"""

import base64
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
FLAGS = [
    "--headless",
    "--no-sandbox",  # containers run as root
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
    "--remote-debugging-pipe",
]


class Browser:
    """One tab. `problems` and `requests` hold what the open page has logged and asked for."""

    def __init__(self):
        self.profile = tempfile.mkdtemp()
        # The protocol is spoken on descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 0</dev/null 1>&2', "sh", CHROMIUM, *FLAGS,
             f"--user-data-dir={self.profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.unread = bytearray()
        self.session = {}
        self.problems, self.requests = [], []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        self.process.communicate(b'{"id": 0, "method": "Browser.close"}\0')
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self):
        while (end := self.unread.find(0)) < 0:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            if not more:
                raise RuntimeError("Chromium ended")
            self.unread += more
        message = json.loads(self.unread[:end])
        del self.unread[: end + 1]
        event = message.get("method")
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(message["params"])
        elif event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (reply := self.receive()):
            pass
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def open(self, page, width=1280, height=900):
        self.problems, self.requests = [], []
        self.call("Emulation.setDeviceMetricsOverride",
                  width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Page.navigate", url=pathlib.Path(page).resolve().as_uri())
        self.evaluate("""new Promise((done) =>
            document.readyState === "complete" ? done() : addEventListener("load", done))""")

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])

    def png(self, width, height, top=0, scale=1):
        clip = {"x": 0, "y": top, "width": width, "height": height, "scale": scale}
        shot = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])


def main(page, output, width="1280", height="1200"):
    browser = Browser()
    browser.open(page, int(width), int(height))
    picture = browser.pdf() if output.endswith(".pdf") else browser.png(int(width), int(height), scale=1.5)
    pathlib.Path(output).write_bytes(picture)
    browser.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
