"""Measures agent-notes over real stdio beside grep, rumdl and Marksman, and prints a Markdown table.

Needs Linux and Python 3.11. The peers are taken from PATH. A missed target is a result, not a failure:
the exit status is 1 only if a measure could not be taken.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench import FULL, QUICK, Bench
from measures import backlog, base, code, growth, keystrokes, mcp, reading, signatures, switch
from process import BenchError
from report import TABLE_HEAD, Row, hardware

MEASURES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "check": reading.check,
    "base": base.check_base,
    "code": code.code_check,
    "unmerged": code.unmerged,
    "backlog": backlog.backlog,
    "start": reading.start,
    "keystroke": keystrokes.keystroke,
    "signatures": signatures.signed_keystroke,
    "long-note": keystrokes.long_note,
    "long-workflow": keystrokes.long_workflow,
    "memory": reading.memory,
    "growth": growth.growth,
    "switch": switch.switch,
    "mcp": mcp.mcp,
    "flat": mcp.flat,
    "nothing-free": mcp.nothing_free,
    "large-folder": mcp.large_folder,
    "idle": reading.idle,
}

CAVEAT = """\
Times are medians with a warm file cache. The peers check other things than agent-notes does: rumdl is
given a second space in a heading, Marksman a broken link, and agent-notes an unknown status or, on
opening, a dependency loop."""


def parse_arguments() -> argparse.Namespace:
    release = Path(__file__).resolve().parents[2] / "target/dist/agent-notes"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=release, help="default: target/dist/agent-notes")
    parser.add_argument(
        "--only",
        action="append",
        choices=MEASURES,
        metavar="NAME",
        help=f"one of {', '.join(MEASURES)}; may be repeated",
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="generate the vaults here, or reuse them")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that it runs")
    arguments = parser.parse_args()
    if sys.platform != "linux":
        parser.error("memory and CPU time are read from /proc, so this needs Linux")
    if not (arguments.binary.is_file() and os.access(arguments.binary, os.X_OK)):
        parser.error(f"{arguments.binary} is not a program; run `cargo build --profile dist`")
    return arguments


def print_table(bench: Bench, names: list[str]) -> bool:
    """Rows are printed as they come. False if a measure could not be taken."""
    print(TABLE_HEAD, flush=True)
    is_complete = True
    for name in names:
        try:
            for row in MEASURES[name](bench):
                print(row.markdown(), flush=True)
        except BenchError as error:
            print(Row(name, f"**failed**: {error}", "", "", None).markdown(), flush=True)
            is_complete = False
    return is_complete


def main() -> int:
    arguments, started_at = parse_arguments(), time.perf_counter()
    with tempfile.TemporaryDirectory(prefix="agent-notes-bench-") as scratch:
        folder = Path(arguments.keep or scratch).resolve()
        bench = Bench(arguments.binary.resolve(), folder, QUICK if arguments.quick else FULL)
        is_complete = print_table(bench, arguments.only or list(MEASURES))
    versions = ", ".join(server.version() for server in (bench.ours, bench.rumdl, bench.marksman) if server)
    print(f"\n{CAVEAT}\n\nHardware: {hardware()}.\nVersions: {versions}.")
    if arguments.quick:
        print("The targets are meant for the full sizes, not these.")
    print(f"Took {time.perf_counter() - started_at:.0f} s.", file=sys.stderr)
    return 0 if is_complete else 1


if __name__ == "__main__":
    sys.exit(main())
