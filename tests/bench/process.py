"""A child process that speaks JSON-RPC on stdio, and what Linux knows of its cost."""

import json
import os
import re
import select
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]

PATIENCE_S = 60.0


class BenchError(Exception):
    """A measure could not be taken."""


class Process(ABC):
    """One thread does all the reading, so that no thread switch falls inside a sample."""

    def __init__(self, command: list[str], folder: Path, environment: dict[str, str] | None = None) -> None:
        self.name = Path(command[0]).name
        self._unread = bytearray()
        self._last_id = 0
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
        self.started_at = self.received_at = time.perf_counter()
        self._child = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        assert self._child.stdin and self._child.stdout
        self._input, self._output = self._child.stdin.fileno(), self._child.stdout.fileno()
        os.set_blocking(self._input, False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._child.communicate()
        self._errors.close()

    @abstractmethod
    def _frame(self, body: bytes) -> bytes: ...

    @abstractmethod
    def _find_body(self, unread: bytearray) -> slice | None:
        """Where the first message is, once all of it has come."""

    @abstractmethod
    def _observe(self, message: Json) -> None:
        """Sees every message, waited for or not."""

    def _gone(self) -> BenchError:
        self._errors.seek(0)
        return BenchError(f"{self.name} exited: {self._errors.read().decode(errors='replace')[-200:]}")

    def _read(self) -> None:
        chunk = os.read(self._output, 1 << 16)
        self.received_at = time.perf_counter()
        if not chunk:
            raise self._gone()
        self._unread += chunk

    def send(self, message: Json) -> float:
        """Returns when sending began: the time spent encoding is the client's, not the server's."""
        rest = memoryview(self._frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))
        sent_at = time.perf_counter()
        while True:
            try:
                rest = rest[os.write(self._input, rest) :]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                raise self._gone() from None
            if not rest:
                return sent_at
            # The child may be unable to read until it has been read from.
            readable, writable, _ = select.select([self._output], [self._input], [], PATIENCE_S)
            if readable:
                self._read()
            elif not writable:
                raise BenchError(f"{self.name} stopped reading")

    def _receive(self, deadline: float) -> Json | None:
        while (body := self._find_body(self._unread)) is None:
            left = deadline - time.perf_counter()
            if left <= 0 or not select.select([self._output], [], [], left)[0]:
                return None
            self._read()
        message: Json = json.loads(self._unread[body])
        del self._unread[: body.stop]
        self._observe(message)
        return message

    def wait_for(self, what: str, is_it: Callable[[Json], bool]) -> Json:
        """Afterwards `received_at` is when the message came, before it was decoded."""
        deadline = time.perf_counter() + PATIENCE_S
        while (message := self._receive(deadline)) is not None:
            if is_it(message):
                return message
        raise BenchError(f"{self.name} sent no {what} in {PATIENCE_S:.0f} s")

    def listen(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._receive(deadline) is not None:
            pass

    def notify(self, method: str, params: Json) -> float:
        return self.send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> tuple[Any, float]:
        """The result, and the seconds it took."""
        self._last_id += 1
        sent_at = self.send({"id": self._last_id, "method": method, "params": params})
        answer = self.wait_for(
            f"answer to {method}",
            lambda message: message.get("id") == self._last_id and "method" not in message,
        )
        if "error" in answer:
            raise BenchError(f"{self.name} refused {method}: {answer['error']}")
        return answer.get("result"), self.received_at - sent_at

    def since_start(self) -> float:
        """Seconds from the spawn to the last message."""
        return self.received_at - self.started_at

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._child.pid}/stat").read_text().rpartition(")")[2].split()
        user_ticks, system_ticks = int(fields[11]), int(fields[12])
        return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{self._child.pid}/status").read_text())
        if not peak:
            raise self._gone()
        return int(peak[1]) * 1024 / 1e6

    def cpu_during(self, seconds: float) -> float:
        before = self.cpu_seconds()
        self.listen(seconds)
        return self.cpu_seconds() - before

    def settle(self) -> None:
        """Waits out start-up work. Every server has some, and each reports it differently or not at all."""
        deadline = time.perf_counter() + PATIENCE_S
        while self.cpu_during(0.5) > 0.015:
            if time.perf_counter() > deadline:
                raise BenchError(f"{self.name} was still busy after {PATIENCE_S:.0f} s")
