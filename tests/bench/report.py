"""Rows of results, and the Markdown that shows them."""

import os
import platform
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

# Two medians of the same work differ by about this factor, so "the same" allows it.
NOISE = 1.2
SAME = f"the same (within {NOISE - 1:.0%})"


def milliseconds(seconds: float) -> str:
    value = seconds * 1000
    decimals = 2 if 0 < value < 1 else 1 if 0 < value < 10 else 0
    return f"{value:,.{decimals}f} ms"


def megabytes(value: float) -> str:
    return f"{value:,.1f} MB"


Unit = Callable[[float], str]


@dataclass(frozen=True)
class PeerFigure:
    name: str
    value: float | None = None
    trouble: str = ""


def show_peers(peers: Iterable[PeerFigure], unit: Unit) -> str:
    return "; ".join(
        f"{peer.name}: {peer.trouble if peer.value is None else unit(peer.value)}" for peer in peers
    )


@dataclass(frozen=True)
class Row:
    measure: str
    ours: str
    beside: str
    target: str
    # None when there is nothing to judge by.
    is_met: bool | None

    def markdown(self) -> str:
        verdict = {True: "met", False: "**missed**", None: "not judged"}[self.is_met]
        cells = [self.measure, self.ours, self.beside, self.target, verdict]
        return "| " + " | ".join(" ".join(cell.replace("|", "/").split()) for cell in cells) + " |"


def against(
    measure: str, ours: float, base: tuple[str, float], factor: float, unit: Unit = milliseconds
) -> Row:
    """A figure that may be at most `factor` times a named other."""
    name, value = base
    target = SAME if factor == NOISE else f"at most {factor:g} ×"
    return Row(
        measure,
        f"{unit(ours)} ({ours / value:.1f} ×)",
        f"{name}: {unit(value)}",
        target,
        ours <= factor * value,
    )


def against_rumdl(measure: str, ours: float, peers: tuple[PeerFigure, PeerFigure], factor: float) -> Row:
    rumdl = peers[0].value
    target = "no slower than rumdl" if factor == 1 else f"at most {factor:g} × rumdl"
    is_met = None if rumdl is None else ours <= factor * rumdl
    return Row(measure, milliseconds(ours), show_peers(peers, milliseconds), target, is_met)


TABLE_HEAD = "| Measure | agent-notes | Peer or floor | Target | Result |\n|---|---|---|---|---|"


def hardware() -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{gibibytes:.0f} GiB, Linux {platform.release()}"
    )
