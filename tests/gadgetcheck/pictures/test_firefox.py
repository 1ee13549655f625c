"""A page of each family works in Firefox too. Playwright drives only its own build of that."""

import json
import shutil
import socket
import subprocess
import time

import pytest

from gadgetcheck.pictures import replay_page
from puzzles.families import FAMILIES

RIGHT = "\ue014"
MIDDLE = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
return [box.x + box.width / 2, box.y + box.height / 2];"""
SPOT = """const [x, y] = arguments[0].map((length) => length * 20);
const spot = new DOMPoint(x, y).matrixTransform(document.querySelector("#picture").getScreenCTM());
return [spot.x, spot.y];"""
SEEN = """return [document.querySelector("#status").textContent,
  document.querySelector(".pieces").innerHTML];"""


class Firefox:
    """Firefox's own protocol, Marionette, sends the length of some JSON, a colon and the JSON."""

    def __init__(self, stream):
        self.stream = stream
        self.read()
        self.ask("WebDriver:NewSession")

    def read(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **terms):
        text = json.dumps([0, 0, command, terms]).encode()
        self.stream.write(b"%d:%s" % (len(text), text))
        self.stream.flush()
        _, _, error, answer = self.read()
        assert error is None, error
        return answer

    def run(self, script, *arguments):
        return self.ask("WebDriver:ExecuteScript", script=script, args=arguments)["value"]

    def act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self.ask("WebDriver:PerformActions", actions=[source])

    def press(self, key):
        self.act("key", *({"type": kind, "value": key} for kind in ("keyDown", "keyUp")))

    def click(self, spot):
        move = {"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1]), "duration": 0}
        self.act("pointer", move, *({"type": t, "button": 0} for t in ("pointerDown", "pointerUp")))


@pytest.fixture(scope="module")
def firefox(require, tmp_path_factory):
    path = require(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox")
    profile = tmp_path_factory.mktemp("firefox")
    settings = {"marionette.port": 0, "ui.prefersReducedMotion": 1, "network.dns.disabled": True}
    lines = (
        f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in settings.items()
    )
    (profile / "user.js").write_text("\n".join(lines))
    words = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            # It writes here which free port it has taken.
            told, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (told.exists() and told.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, "it did not start"
                time.sleep(0.05)
            with socket.create_connection(("127.0.0.1", int(told.read_text())), 120) as line:
                yield Firefox(line.makefile("rwb"))
        finally:
            process.terminate()


@pytest.mark.parametrize("family", sorted({*FAMILIES, "system"}))
def test_a_page_opens_steps_and_takes_a_move(family, samples, random_play, firefox, tmp_path):
    gadget = next(each for each in samples.values() if each.puzzle.kind == family)
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 2)
    (page := tmp_path / "page.html").write_text(replay_page(gadget, states[0], moves), "utf-8")
    firefox.ask("WebDriver:Navigate", url=page.as_uri())
    status, pieces = firefox.run(SEEN)
    assert status.startswith("Start")
    firefox.press(RIGHT)
    status, moved = firefox.run(SEEN)
    assert status.startswith(f"Move 1 of 2: {moves[0]}") and moved != pieces
    firefox.click(firefox.run(MIDDLE, "#legal button"))
    status, _ = firefox.run(SEEN)
    move = status.removeprefix("Your move 1: ").split(" · ")[0].split(", which")[0]
    assert move in dict(gadget.game().successors(states[1]))


def test_a_click_on_the_picture_moves_a_piece(samples, firefox, tmp_path):
    gadget = samples["push"]
    (page := tmp_path / "page.html").write_text(
        replay_page(gadget, gadget.puzzle.start, []), "utf-8"
    )
    firefox.ask("WebDriver:Navigate", url=page.as_uri())
    firefox.click(firefox.run(SPOT, [2.5, 1.5]))
    assert firefox.run(SEEN)[0] == "Your move 1: r2c2R"
