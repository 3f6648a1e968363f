"""Times the real window, worked with xdotool on the display that DISPLAY names."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import Rngscope

Outline = dict[str, Any]
Condition = Callable[[Outline], bool]


def text(outline: Outline, name: str) -> str:
    return outline.get(name, {}).get("text", "")


def says(name: str, part: str = "") -> Condition:
    return lambda outline: name in outline and part in text(outline, name)


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=True)


@dataclass
class Window:
    """A running viewer, known by the outline that it writes once a frame is on the screen."""

    outline_file: Path
    started: float

    def outline(self) -> Outline:
        return json.loads(self.outline_file.read_text()) if self.outline_file.exists() else {}

    def wait(self, condition: Condition) -> Outline:
        deadline = time.perf_counter() + 30
        while not condition(outline := self.outline()):
            if time.perf_counter() > deadline:
                raise TimeoutError(str({name: item["text"][:40] for name, item in outline.items()}))
            time.sleep(0.003)
        return outline

    def response(self, action: list[object], condition: Condition) -> float:
        time.sleep(0.15)
        start = time.perf_counter()
        xdotool(*action)
        self.wait(condition)
        return time.perf_counter() - start

    def change(self, action: list[object], name: str) -> float:
        before = text(self.outline(), name)
        return self.response(action, lambda outline: text(outline, name) != before)

    def hover(self, name: str, across: float = 0.5) -> None:
        self.wait(says(name))
        time.sleep(0.2)
        left, top, right, bottom = self.wait(says(name))[name]["box"]
        xdotool("mousemove", round(left + (right - left) * across), round((top + bottom) / 2))

    def click(self, name: str) -> None:
        self.hover(name)
        time.sleep(0.1)
        xdotool(*CLICK)


CLICK: list[object] = ["mousedown", 1, "mouseup", 1]


def key(name: str) -> list[object]:
    return ["key", "--delay", 0, name]


@contextmanager
def viewer(machine: Rngscope, geometry: str, *arguments: str) -> Iterator[Window]:
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder) / "outline.json", time.perf_counter())
        own_files = dict.fromkeys(["XDG_STATE_HOME", "XDG_DATA_HOME"], folder)
        process = subprocess.Popen(
            machine.command("view", "--geometry", geometry, *arguments),
            env=os.environ | own_files | {"RNGSCOPE_OUTLINE": str(window.outline_file)},
        )
        try:
            window.wait(says("frame"))
            xdotool("mousemove", 3, 3)
            yield window
        finally:
            process.kill()
            process.wait()


def start_and_rate(machine: Rngscope, geometry: str) -> tuple[float, str]:
    """Seconds until the first picture, and the frames a second while it runs flat out."""
    with viewer(machine, geometry, "correct") as window:
        window.wait(says("picture 1 caption", "samples"))
        first_picture = time.perf_counter() - window.started
        time.sleep(2)
        return first_picture, re.findall(r"(\d+) fps", text(window.outline(), "progress"))[0]


def responses(machine: Rngscope, geometry: str) -> dict[str, list[float]]:
    """Seconds from each input to the first frame that shows its result or progress."""
    seconds = defaultdict(list)
    with viewer(machine, geometry, "modulo") as window:
        for across in (0.9, 0.3, 0.7, 0.1, 0.5, 0.99):
            window.hover("parameters.bits", across)
            seconds["Move a slider"].append(window.change(CLICK, "parameters.bits"))
        window.hover("run")
        seconds["Run or pause"] = [window.change(CLICK, "run") for _ in range(7)]  # Ends paused.
        window.click("more")
        for threads in ("2^24", "1000", "2^20", "100003"):
            window.click("threads")
            time.sleep(0.2)
            xdotool("type", threads)
            seconds["Set the threads, up to 2^24"].append(window.change(key("Return"), "progress"))
        for kernel in machine.kernels()[:12]:
            window.click("kernel")
            window.hover(f"kernel:{kernel}")
            seconds["Pick a kernel"].append(window.change(CLICK, "title"))
        window.click("Cost")
        for study in ("map", "state", "map", "verdicts", "generators"):
            window.click(f"study {study}")
            window.hover("Explore")
            seconds["Leave a cost study while it measures"].append(window.response(CLICK, says("run")))
            window.click("Cost")
    with viewer(machine, geometry, "--lesson", "4") as window:
        for _ in range(20):
            seconds["Turn to a lesson's next step"].append(window.change(key("Next"), "step"))
    return seconds
