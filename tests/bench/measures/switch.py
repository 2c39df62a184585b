"""Many files changing at once under a running server, as in a switch of branches."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from editor import Editor, position_after, typing_in
from process import PATIENCE_S, BenchError, Json
from report import Row, milliseconds
from vaults import Vault, write_files

# A request that takes longer than this has not "kept being answered".
LONGEST_ANSWER_S = 0.25
QUIET_S = 1.5
FAULT_EVERY = 5

Finding = tuple[str, str, str, str]


def _other_branch(vault: Vault, folders: range) -> dict[str, str]:
    """Every note differs, and some have a status that their log and their mirror do not."""
    files = {}
    for index in folders:
        for number, (path, text) in enumerate(vault.shape.workflow(index).items(), start=1):
            if number % FAULT_EVERY == 0:
                text = text.replace('"status": "todo"', '"status": "done"', 1)
            files[path] = text.replace("\n", " revised\n", 1)
    return files


def _finding(uri: str, found: Json) -> Finding:
    return uri, json.dumps(found["range"], sort_keys=True), found["code"], found["message"]


def _published(editor: Editor) -> list[Finding]:
    return sorted(_finding(uri, found) for uri, own in editor.diagnostics.items() for found in own)


def _slowest_hover_during(editor: Editor, writer: subprocess.Popen[bytes]) -> float:
    """Keeps asking until the files are written and the diagnostics have stopped coming."""
    task = editor.vault.task
    position = position_after(task.read_text(), editor.server.keystroke.anchor)
    slowest, writing_at = 0.0, time.perf_counter()
    deadline = writing_at + PATIENCE_S
    while time.perf_counter() < min(max(writing_at, editor.published_at) + QUIET_S, deadline):
        hover, seconds = editor.request(
            "textDocument/hover", {"textDocument": {"uri": task.as_uri()}, "position": position}
        )
        if not hover:
            raise BenchError("a hover on the status was answered with nothing")
        slowest = max(slowest, seconds)
        editor.listen(0.005)
        if writer.poll() is None:
            writing_at = time.perf_counter()
    return slowest


def switch(bench: Bench) -> Iterator[Row]:
    vault, folders = bench.vault(bench.sizes.usual), range(bench.sizes.switched_folders)
    files = _other_branch(vault, folders)
    with (
        tempfile.TemporaryDirectory() as branch,
        vault.restoring(folders),
        typing_in(bench.ours, vault) as typist,
    ):
        write_files(Path(branch), files)
        editor, switched_at = typist.editor, time.perf_counter()
        # Like git, this unlinks each file and writes a new one.
        with subprocess.Popen(["cp", "-R", "--remove-destination", f"{branch}/.", vault.root]) as writer:
            slowest = _slowest_hover_during(editor, writer)
        report = vault.check(bench.binary)["diagnostics"]
        expected = sorted(_finding((vault.root / found["path"]).as_uri(), found) for found in report)
        if writer.returncode != 0 or not expected:
            raise BenchError("the other branch was not written, or has no faults")
        published, settled = _published(editor), editor.published_at - switched_at

    is_equal = published == expected
    outcome = f"{len(published):,} diagnostics, {'equal' if is_equal else 'not equal'} to `check`'s"
    yield Row(
        f"{len(files):,} files change at once",
        f"slowest hover {milliseconds(slowest)}; after {milliseconds(settled)}, {outcome}",
        f"`check`: {len(expected):,} diagnostics",
        f"requests answered (within {milliseconds(LONGEST_ANSWER_S)}); diagnostics equal",
        is_equal and slowest <= LONGEST_ANSWER_S,
    )
