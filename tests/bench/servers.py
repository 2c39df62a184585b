"""The language servers that are compared, and a fault that each one reports."""

import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import notes


@dataclass(frozen=True)
class Fault:
    """Typing `typed` after the first `anchor` of a note causes a diagnostic with this code."""

    anchor: str
    typed: str
    code: str


@dataclass(frozen=True)
class Server:
    name: str
    command: list[str]
    keystroke: Fault
    on_opening: Fault
    environment: dict[str, str] = field(default_factory=dict)

    def version(self) -> str:
        run = subprocess.run(
            [self.command[0], "--version"],
            env={**os.environ, **self.environment},
            capture_output=True,
            text=True,
            check=False,
        )
        return f"{self.name} {run.stdout.strip().removeprefix(self.name).strip() or '(version unknown)'}"


def ours(binary: Path) -> Server:
    bad_status = Fault('"status": "', "x", "unknown_status")
    # Only the notes around it can show that this is a loop.
    loop = Fault('"dependsOn": [', f'"{notes.task_id(notes.SUBJECT + 1)}",', "dependency_cycle")
    return Server("agent-notes", [str(binary), "lsp"], bad_status, loop)


def rumdl() -> Server | None:
    path = shutil.which("rumdl")
    two_spaces_in_heading = Fault("# ", " ", "MD019")
    return Server("rumdl", [path, "server"], two_spaces_in_heading, two_spaces_in_heading) if path else None


def marksman() -> Server | None:
    path = shutil.which("marksman")
    if not path:
        return None
    # conda-forge's Marksman is a script that expects its environment to be activated.
    prefix = Path(path).parent.parent
    activation = {"CONDA_PREFIX": str(prefix), "DOTNET_ROOT": str(prefix / "lib/dotnet")}
    environment = activation if (prefix / "libexec/marksman").is_dir() else {}
    broken_link = Fault("[[#", "x", "2")
    return Server("Marksman", [path, "server"], broken_link, broken_link, environment)
