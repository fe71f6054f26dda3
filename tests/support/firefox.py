"""Drives Firefox through Marionette, its own protocol: JSON lists, each after its length."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_PATIENCE = 60  # seconds


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._read()
        self.send("NewSession")
        self.send("SetTimeouts", implicit=1000 * _PATIENCE)

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def find_all(self, selector):
        """The elements that match, once there is one."""
        found = self.send("FindElements", using="css selector", value=selector)
        return [element[_ELEMENT] for element in found]

    def click(self, selector):
        self.send("ElementClick", id=self.find_all(selector)[0])

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))


def once_written(file):
    deadline = time.monotonic() + _PATIENCE
    while not (file.exists() and file.stat().st_size):
        assert time.monotonic() < deadline, f"{file} did not appear"
        time.sleep(0.1)
    return file


@contextmanager
def firefox(program, folder):
    """A headless Firefox that looks up no host, and keeps its profile and downloads in `folder`."""
    preferences = {
        "marionette.port": 0,
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    (folder / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = int(once_written(folder / "MarionetteActivePort").read_text())
            with socket.create_connection(("127.0.0.1", port), 2 * _PATIENCE) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
