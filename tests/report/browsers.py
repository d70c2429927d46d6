"""One tab of Chromium or of Firefox, behind the same few methods.

Playwright drives only its own build of Firefox, so an installed one is spoken to in WebDriver BiDi.
"""

import base64
import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

_PATIENCE = 120  # seconds
_KEY_CODES = {"Shift": "\ue008", "Control": "\ue009", "ArrowRight": "\ue014"}


class Tab:
    """`faults` gathers errors, dialogs, messages and requests for anything but the page itself."""

    def __init__(self):
        self.faults = []

    def each(self, selector, expression):
        """An expression of `e`, for each element."""
        return self.run(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})"
        )

    def texts(self, selector):
        return [
            " ".join(text.split()) for text in self.each(selector, "e.innerText ?? e.textContent")
        ]

    def text(self, selector):
        return self.texts(selector)[0]

    def click(self, selector):
        """Presses the mouse on the first such element, wherever it is drawn."""
        box = self.run(f"""(() => {{
            const e = document.querySelector({json.dumps(selector)});
            e.scrollIntoView({{block: "center"}});
            return e.getClientRects()[0].toJSON();
        }})()""")
        self._click_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))

    def choose(self, name, label):
        self.each(
            f"select[name={name}]",
            f"""{{
                e.value = [...e.options].find(option => option.text === {json.dumps(label)}).value;
                e.dispatchEvent(new Event("input", {{bubbles: true}}));
            }}""",
        )

    def back(self):
        self.run("""new Promise(done => {
            addEventListener("hashchange", () => setTimeout(done), {once: true});
            history.back();
        })""")


class ChromiumTab(Tab):
    def __init__(self, browser):
        super().__init__()
        self._page = page = browser.new_page()
        page.set_default_timeout(1000 * _PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: self._is_own(r) or self.faults.append(r.url))

    def _is_own(self, request):
        return request.is_navigation_request() or request.url.startswith("http://127.0.0.1:")

    def open(self, url):
        self._page.context.set_offline(url.startswith("file:"))
        self._page.goto("about:blank")
        self._page.goto(url)

    def run(self, expression):
        return json.loads(self._page.evaluate(_as_json(expression)))

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def type(self, keys):
        for key in keys:
            self._page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))

    def press(self, *keys, holding=None):
        for key in keys:
            self._page.keyboard.press(f"{holding}+{key}" if holding else key)

    def pdf(self):
        return self._page.pdf()

    def _click_at(self, x, y):
        self._page.mouse.click(x, y)


class FirefoxTab(Tab):
    def __init__(self, socket):
        super().__init__()
        self._socket, self._numbers = socket, count()
        self._ask("session.new", capabilities={})
        events = ["log.entryAdded", "browsingContext.userPromptOpened"]
        self._tab = self._ask("browsingContext.create", type="tab")
        self._ask("session.subscribe", events=events, contexts=[self._tab["context"]])
        self._tab = {"context": self._tab["context"]}

    def open(self, url):
        for address in ("about:blank", url):
            self._ask("browsingContext.navigate", url=address, wait="complete", **self._tab)

    def run(self, expression):
        script = _as_json(expression)
        answer = self._ask(
            "script.evaluate", expression=script, target=self._tab, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", viewport=size, **self._tab)

    def type(self, keys):
        keys = keys.translate({ord("\t"): "\ue004", ord("\n"): "\ue007"})
        self._act("key", [{"type": t, "value": key} for key in keys for t in ("keyDown", "keyUp")])

    def press(self, *keys, holding=None):
        for key in keys:
            values = [_KEY_CODES.get(name, name) for name in (holding, key) if name]
            steps = [*(("keyDown", v) for v in values), *(("keyUp", v) for v in values[::-1])]
            self._act("key", [{"type": step, "value": value} for step, value in steps])

    def pdf(self):
        return base64.b64decode(self._ask("browsingContext.print", **self._tab)["data"])

    def _click_at(self, x, y):
        presses = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._ask("input.performActions", actions=[source], **self._tab)

    def _ask(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        # A late answer to an earlier test must not fail this one.
        while (answer := json.loads(self._socket.recv(_PATIENCE))).get("id") != number:
            if answer["type"] == "event":
                self.faults.append(answer["params"])
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox_tab(program, profile):
    log = profile / "log.txt"
    command = [program, "--headless", "--no-remote", "--profile", profile]
    with log.open("w") as errors:
        process = subprocess.Popen([*command, "--remote-debugging-port=0"], stderr=errors)
    try:
        deadline = time.monotonic() + _PATIENCE
        while not (address := re.search(r"listening on (ws://\S+)\n", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        with connect(
            f"{address[1]}/session", max_size=None, proxy=None, ping_interval=None
        ) as socket:
            yield FirefoxTab(socket)
    finally:
        process.terminate()
        process.wait()


def _as_json(expression):
    return f"(async () => JSON.stringify(await ({expression}) ?? null))()"
