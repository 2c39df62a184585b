"""How time and memory grow with ten times the notes, tasks or events."""

from collections.abc import Iterator
from functools import partial

from bench import GROWTH, Bench
from editor import time_to_full_index
from measures.keystrokes import compare
from measures.reading import peak_memory
from report import Row, against, megabytes, milliseconds
from vaults import Shape

MOST_GROWTH = 12


def _rows(bench: Bench, unit: str, count: int, shapes: tuple[Shape, Shape]) -> Iterator[Row]:
    vaults = [bench.vault(shape) for shape in shapes]
    figures = [
        ("`check`", bench.medians(*(partial(bench.time_check, vault) for vault in vaults)), milliseconds),
        (
            "Full index",
            bench.medians(*(partial(time_to_full_index, bench.ours, vault) for vault in vaults)),
            milliseconds,
        ),
        ("Peak memory", [peak_memory(bench.ours, vault) for vault in vaults], megabytes),
    ]
    # More notes may not slow a keystroke at all, which has a row of its own. Nobody types in 10,000 tasks.
    if unit == "events":
        figures.append(("Keystroke", compare(bench, *shapes), milliseconds))
    for name, (before, after), shown in figures:
        yield against(
            f"{name}, {count * GROWTH:,} {unit}", after, (f"{count:,} {unit}", before), MOST_GROWTH, shown
        )


def growth(bench: Bench) -> Iterator[Row]:
    sizes, length = bench.sizes, bench.sizes.length
    yield from _rows(bench, "notes", sizes.usual.notes, (sizes.usual, sizes.large))
    yield from _rows(bench, "tasks", length, (Shape(tasks=length), Shape(tasks=length * GROWTH)))
    yield from _rows(bench, "events", length, (Shape(events=length), Shape(events=length * GROWTH)))
