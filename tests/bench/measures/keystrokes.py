"""From a typed fault to its diagnostic."""

from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from editor import typing_in
from report import NOISE, Row, against, against_rumdl, milliseconds
from servers import Server
from vaults import Shape, Vault

FRAME_S = 0.016
UNNOTICED_S = 0.005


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
    small, long = compare(bench, Shape(), Shape(events=bench.sizes.length))
    yield Row(
        f"Keystroke in a note with {bench.sizes.length:,} events",
        f"{milliseconds(long)} ({long / small:.1f} ×)",
        f"a small note: {milliseconds(small)}",
        f"at most 5 ×, or {milliseconds(UNNOTICED_S)}",
        long <= max(5 * small, UNNOTICED_S),
    )


def long_workflow(bench: Bench) -> Iterator[Row]:
    vault = bench.vault(Shape(tasks=bench.sizes.length))
    workflow = f"a workflow with {bench.sizes.length:,} tasks"
    for place, path in ((workflow, vault.workflow), (f"a task of {workflow}", vault.task)):
        ours = _median(bench, bench.ours, vault, path)
        yield Row(
            f"Keystroke in {place}", milliseconds(ours), "", f"under {milliseconds(FRAME_S)}", ours < FRAME_S
        )
