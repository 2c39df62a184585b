"""What it costs to read a vault, and to sit beside one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bench import Bench, time_command
from editor import time_to_first_diagnostics, time_to_full_index, typing_in
from report import NOISE, Row, against, against_rumdl, megabytes, milliseconds, show_peers
from servers import Server
from vaults import Vault

MOST_MEGABYTES = 45


def check(bench: Bench) -> Iterator[Row]:
    vault = bench.vault(bench.sizes.usual)
    grep, checked, indexed = bench.medians(
        partial(time_command, ["grep", "-rc", "notedAgent", "."], vault),
        partial(bench.time_check, vault),
        partial(time_to_full_index, bench.ours, vault),
    )
    size = f"{vault.shape.notes:,} notes"
    yield against(f"`check`, {size}", checked, ("`grep -rc`", grep), 2.5)
    yield against(f"Start to the server's full index, {size}", indexed, ("`grep -rc`", grep), 2.5)


def start(bench: Bench) -> Iterator[Row]:
    def first_diagnostics(server: Server, vault: Vault) -> float:
        return bench.median(partial(time_to_first_diagnostics, server, vault))

    usual = bench.sizes.usual
    measure = f"Start to an open note's diagnostics (ours: a cross-file one), {usual.notes:,} notes"
    ours = first_diagnostics(bench.ours, bench.vault(usual))
    yield against_rumdl(measure, ours, bench.peers(first_diagnostics), 1)


def peak_memory(server: Server, vault: Vault) -> float:
    with typing_in(server, vault) as typist:
        typist.keystroke()
        return typist.editor.peak_megabytes()


def memory(bench: Bench) -> Iterator[Row]:
    usual = bench.sizes.usual
    ours = peak_memory(bench.ours, bench.vault(usual))
    yield Row(
        f"Peak memory of the server, {usual.notes:,} notes",
        megabytes(ours),
        show_peers(bench.peers(peak_memory), megabytes),
        f"at most {MOST_MEGABYTES} MB",
        ours <= MOST_MEGABYTES,
    )


def idle(bench: Bench) -> Iterator[Row]:
    sizes = bench.sizes

    def idle_cpu(server: Server, vault: Vault) -> float:
        with typing_in(server, vault) as typist:
            return typist.editor.cpu_during(sizes.idle_seconds)

    ours = idle_cpu(bench.ours, bench.vault(sizes.usual))
    measure = f"CPU time in {sizes.idle_seconds:g} s idle, counted in clock ticks"
    yield Row(measure, milliseconds(ours), show_peers(bench.peers(idle_cpu), milliseconds), "none", ours == 0)

    shapes = sizes.small, replace(sizes.small, other_files=sizes.other_files)
    alone, crowded = bench.medians(
        *(partial(time_to_first_diagnostics, bench.ours, bench.vault(shape)) for shape in shapes)
    )
    measure = f"Start to an open note's diagnostics, beside {sizes.other_files:,} other files"
    yield against(measure, crowded, ("without them", alone), NOISE)
