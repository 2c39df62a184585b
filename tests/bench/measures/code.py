"""What it costs to ask git about approved code."""

import os
import pty
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bench import Bench, time_command
from measures.base import git
from process import BenchError
from report import Row, against
from vaults import Shape, Vault, write_files

FILES_PER_COMMIT = 5
BRANCHES = 20
SOURCE = "".join(f"let value_{line} = compute({line});\n" for line in range(200))


@contextmanager
def repository(bench: Bench, shape: Shape, files: int) -> Iterator[Vault]:
    original = bench.vault(shape)
    with tempfile.TemporaryDirectory(dir=original.root.parent) as scratch:
        vault = Vault(shutil.copytree(original.root, Path(scratch) / "vault"), shape)
        write_files(vault.root, {f"src/{number}.rs": f"// {number}\n{SOURCE}" for number in range(files)})
        git(vault, "init", "--initial-branch=main")
        git(vault, "add", "--all")
        git(vault, "commit", "--message=Base")
        yield vault


def commit_edits(vault: Vault, numbers: range) -> None:
    edited = SOURCE.replace("compute(100)", "cached(100)")
    write_files(vault.root, {f"src/{number}.rs": f"// {number}\n{edited}" for number in numbers})
    git(vault, "commit", "--message=Work", "src")


def submit_and_approve(bench: Bench, vault: Vault, item: str) -> None:
    time_command([str(bench.binary), "submit", "--title", "Work"], vault)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    command = [str(bench.binary), "approve", item]
    status = subprocess.call(
        command, cwd=vault.root, stdin=terminal, stderr=terminal, stdout=subprocess.DEVNULL
    )
    os.close(keyboard)
    os.close(terminal)
    if status != 0:
        raise BenchError(f"`approve` exited with {status}")


def code_check(bench: Bench) -> Iterator[Row]:
    files = bench.sizes.length
    with repository(bench, bench.sizes.small, files) as vault:
        git(vault, "switch", "--create", "work")
        for first in range(0, files, FILES_PER_COMMIT):
            commit_edits(vault, range(first, first + FILES_PER_COMMIT))
        submit_and_approve(bench, vault, "I001")
        git(vault, "repack", "-ad")
        check = [str(bench.binary), "check", "--base", "main"]
        without, with_code, log = bench.medians(
            partial(time_command, check, vault),
            partial(time_command, [*check, "--code"], vault),
            partial(time_command, ["git", "log", "-p", "main..work"], vault),
        )
    measure = f"What `--code` adds, {files // FILES_PER_COMMIT} commits and {files:,} files"
    yield against(measure, with_code - without, ("`git log -p`", log), 3)


def unmerged(bench: Bench) -> Iterator[Row]:
    shape = bench.sizes.for_marksman
    with repository(bench, shape, BRANCHES) as plain, repository(bench, shape, BRANCHES) as vault:
        for number in range(BRANCHES):
            git(vault, "switch", "--create", f"work-{number}", "main")
            commit_edits(vault, range(number, number + 1))
            submit_and_approve(bench, vault, f"I{number + 1:03}")
        git(vault, "switch", "main")
        inbox = [str(bench.binary), "inbox"]
        without, with_branches = bench.medians(*(partial(time_command, inbox, own) for own in (plain, vault)))
    measure = f"`inbox` with {BRANCHES} unmerged branches, {shape.notes:,} notes"
    yield against(measure, with_branches, ("without them", without), 3)
