"""Real key and mouse events on an X server of its own. It needs Xvfb and xdotool."""

import os
import subprocess
import time
from contextlib import contextmanager


class Screen:
    def __init__(self, display, **variables):
        self.environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", **variables}

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=False
        ).stdout.strip()

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline, "the window did not get there"
            time.sleep(0.1)
        return found

    def focus(self, title):
        """Wait for a window, and do a window manager's job."""
        window = self.until(lambda: self.do("search", "--onlyvisible", "--name", title)).split()[-1]
        self.do("windowfocus", "--sync", window, "sleep", 0.3)
        return window

    def keys(self, *keys):
        self.do("key", "--delay", 40, *keys)

    def enter(self, text):
        self.do("type", "--delay", 5, text)
        self.keys("Return")

    def save_in_dialog(self, title, path):
        self.focus(f"^{title}$")
        self.keys("ctrl+a")
        self.enter(path)
        self.until(path.exists)
        self.focus("Treewright$")


@contextmanager
def virtual_screen(**variables):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1500x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{server.stdout.readline().strip()}", **variables)
        finally:
            server.terminate()
