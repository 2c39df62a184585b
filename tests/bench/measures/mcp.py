"""An agent's calls over MCP. A move is written to disk."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path
from uuid import uuid4

import notes
from bench import Bench
from process import BenchError, Json, Process
from report import NOISE, Row, against
from vaults import Shape, Vault, write_files


class Agent(Process):
    def __init__(self, bench: Bench, vault: Vault) -> None:
        self._task = notes.task_path(vault.last, notes.first_open_task(vault.shape.tasks))
        self._id = (
            f"{notes.workflow_id(vault.last)}/{notes.task_id(notes.first_open_task(vault.shape.tasks))}"
        )
        self._triggers = cycle(["hold", "resume"])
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

    def call(self, tool: str, arguments: Json) -> tuple[Json, float]:
        result, seconds = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise BenchError(f"`{tool}` was refused: {result['structuredContent']}")
        return result["structuredContent"], seconds

    def move(self) -> float:
        return self.call("advance_agent_state", {"name": self._task, "to": next(self._statuses)})[1]

    def move_by_id(self) -> float:
        return self.call("advance_agent_state", {"name": self._id, "to": next(self._statuses)})[1]

    def next_item(self) -> float:
        """One entry, since the small vault has no more."""
        return self.call("get_next_item", {"limit": 1})[1]

    def nothing_free(self) -> float:
        reply, seconds = self.call("get_next_item", {})
        if reply["items"]:
            raise BenchError("`get_next_item` offers work in a vault that should have none")
        return seconds

    def claim_next(self) -> float:
        claimed, seconds = self.call("claim_item", {"requestId": str(uuid4())})
        self.call("advance_agent_state", {"name": claimed["name"], "to": "todo"})
        return seconds

    def move_item(self) -> float:
        return self.call("advance_item", {"itemId": notes.item_path(1), "trigger": next(self._triggers)})[1]


@contextmanager
def _connected(bench: Bench, shape: Shape) -> Iterator[Agent]:
    vault = bench.vault(shape)
    with vault.restoring([0, vault.last]), Agent(bench, vault) as agent:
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


def flat(bench: Bench) -> Iterator[Row]:
    small, usual = Shape(), bench.sizes.usual
    for name, call in (
        ("`get_next_item`", Agent.next_item),
        ("Claim-next", Agent.claim_next),
        ("A move by id", Agent.move_by_id),
    ):
        with _connected(bench, small) as one, _connected(bench, usual) as other:
            in_small, in_usual = bench.medians(partial(call, one), partial(call, other))
        measure = f"{name} on a running server, {usual.notes:,} notes"
        yield against(measure, in_usual, (f"{small.notes} notes", in_small), 3)


@contextmanager
def _with_all_claimed(bench: Bench, shape: Shape) -> Iterator[Agent]:
    vault = bench.vault(shape)
    with vault.restoring(range(shape.folders)), Agent(bench, vault) as agent:
        agent.initialize()
        while agent.call("get_next_item", {"limit": 1})[0]["items"]:
            agent.call("claim_item", {"requestId": str(uuid4()), "actor": "another"})
        yield agent


def nothing_free(bench: Bench) -> Iterator[Row]:
    small, usual = Shape(), bench.sizes.usual
    with _with_all_claimed(bench, small) as one, _with_all_claimed(bench, usual) as other:
        in_small, in_usual = bench.medians(one.nothing_free, other.nothing_free)
    measure = f"`get_next_item` when nothing is free, {usual.notes:,} notes"
    yield against(measure, in_usual, (f"{small.notes} notes", in_small), 5)


@contextmanager
def _among_items(bench: Bench, count: int) -> Iterator[Agent]:
    with tempfile.TemporaryDirectory(prefix="agent-notes-bench-") as scratch:
        write_files(Path(scratch), {notes.item_path(number): notes.item(number) for number in range(count)})
        subprocess.run(["sync", "--file-system", scratch], check=True)
        # The server reads a file each time while it is this new.
        time.sleep(3)
        with Agent(bench, Vault(Path(scratch), Shape())) as agent:
            agent.initialize()
            yield agent


def large_folder(bench: Bench) -> Iterator[Row]:
    few, many = Shape().notes, bench.sizes.usual.notes // 2
    with _among_items(bench, few) as one, _among_items(bench, many) as other:
        among_few, among_many = bench.medians(one.move_item, other.move_item)
    yield against(
        f"A move over MCP in a folder of {many:,} items", among_many, (f"{few} items", among_few), 5
    )
