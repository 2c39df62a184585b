"""A move made by an agent over MCP, written to disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

import notes
from bench import Bench
from process import BenchError, Json, Process
from report import NOISE, Row, against
from vaults import Shape, Vault


class Agent(Process):
    def __init__(self, bench: Bench, vault: Vault) -> None:
        self._task = notes.task_path(vault.last, notes.first_open_task(vault.shape.tasks))
        self._statuses = cycle(["ready", "todo"])
        super().__init__([str(bench.binary), "mcp"], vault.root)

    def _frame(self, body: bytes) -> bytes:
        return body + b"\n"

    def _find_body(self, unread: bytearray) -> slice | None:
        end = unread.find(b"\n") + 1
        return slice(0, end) if end else None

    def _observe(self, message: Json) -> None:
        """This server sends nothing unasked."""

    def initialize(self) -> None:
        client = {"name": "bench", "version": "1"}
        self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self.notify("notifications/initialized", {})

    def move(self) -> float:
        arguments = {"name": self._task, "to": next(self._statuses)}
        result, seconds = self.request("tools/call", {"name": "advance_agent_state", "arguments": arguments})
        if result.get("isError"):
            raise BenchError(f"the move was refused: {result['structuredContent']}")
        return seconds


@contextmanager
def _connected(bench: Bench, shape: Shape) -> Iterator[Agent]:
    vault = bench.vault(shape)
    with vault.restoring([vault.last]), Agent(bench, vault) as agent:
        agent.initialize()
        yield agent


def _time_to_first_move(bench: Bench, shape: Shape) -> float:
    with _connected(bench, shape) as agent:
        agent.move()
        return agent.since_start()


def mcp(bench: Bench) -> Iterator[Row]:
    small, large = bench.sizes.small, bench.sizes.large
    with _connected(bench, small) as one, _connected(bench, large) as other:
        moves = bench.medians(one.move, other.move)
    starts = bench.medians(
        lambda: _time_to_first_move(bench, small), lambda: _time_to_first_move(bench, large)
    )
    for name, (in_small, in_large) in (("A move", moves), ("Start to the first move", starts)):
        yield against(
            f"{name} over MCP, {large.notes:,} notes", in_large, (f"{small.notes:,} notes", in_small), NOISE
        )
