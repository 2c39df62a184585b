"""From a typed fault to its diagnostic."""

from collections.abc import Iterator
from pathlib import Path

from bench import GROWTH, Bench
from editor import typing_in
from report import NOISE, Row, against, against_rumdl, milliseconds
from servers import Server
from vaults import Shape, Vault

FRAME_S = 0.016


def _median(bench: Bench, server: Server, vault: Vault, path: Path | None = None) -> float:
    with typing_in(server, vault, path) as typist:
        return bench.median(typist.keystroke)


def compare(bench: Bench, first: Shape, second: Shape) -> list[float]:
    """The median keystroke in the usual task of each of two vaults."""
    vaults = bench.vault(first), bench.vault(second)
    with typing_in(bench.ours, vaults[0]) as one, typing_in(bench.ours, vaults[1]) as other:
        return bench.medians(one.keystroke, other.keystroke)


def keystroke(bench: Bench) -> Iterator[Row]:
    usual, large = bench.sizes.usual, bench.sizes.large
    ours = _median(bench, bench.ours, bench.vault(usual))
    peers = bench.peers(lambda server, vault: _median(bench, server, vault))
    yield against_rumdl(f"Keystroke to diagnostics, {usual.notes:,} notes", ours, peers, 2)

    in_usual, in_large = compare(bench, usual, large)
    yield against(f"Keystroke, {large.notes:,} notes", in_large, (f"{usual.notes:,} notes", in_usual), NOISE)


def long_note(bench: Bench) -> Iterator[Row]:
    events = bench.sizes.length * GROWTH
    small, long = compare(bench, Shape(), Shape(events=events))
    yield against(f"Keystroke in a note with {events:,} events", long, ("a small note", small), 10)


def long_workflow(bench: Bench) -> Iterator[Row]:
    usual, vault = bench.vault(Shape()), bench.vault(Shape(tasks=bench.sizes.length))
    with (
        typing_in(bench.ours, usual, usual.workflow) as one,
        typing_in(bench.ours, vault, vault.workflow) as other,
    ):
        small, long = bench.medians(one.keystroke, other.keystroke)
    workflow = f"a workflow with {bench.sizes.length:,} tasks"
    yield against(f"Keystroke in {workflow}", long, (f"{usual.shape.tasks} tasks", small), 10)

    ours = _median(bench, bench.ours, vault)
    target = f"under {milliseconds(FRAME_S)}"
    yield Row(f"Keystroke in a task of {workflow}", milliseconds(ours), "", target, ours < FRAME_S)
