"""A git repository that only `agent-notes init` has set up, and its user at a terminal."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

from model import PATIENCE

BINARY = Path(os.environ["AGENT_NOTES_BIN"]).resolve()


class Project:
    def __init__(self, scratch):
        self.root, self.home, programs = (Path(scratch).resolve() / name for name in ("shop", "home", "bin"))
        for folder in (self.root, self.home, programs):
            folder.mkdir()
        self.program = programs / "agent-notes"
        self.program.symlink_to(BINARY)
        (programs / "node").symlink_to(shutil.which("node"))
        self.environment = {"HOME": str(self.home), "PATH": f"{programs}:/usr/bin:/bin"}
        self.run("git", "init", "--initial-branch", "main")
        self.run("agent-notes", "init")
        self.commit()

    def run(self, *command):
        options = {"cwd": self.root, "env": self.environment, "timeout": PATIENCE}
        ran = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert ran.returncode == 0, ran
        return ran.stdout

    def commit(self, folder="."):
        git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        self.run(*git, "add", "--all")
        self.run(*git, "commit", "-m", "Work")

    def decide(self, *arguments):
        """Runs a command at a terminal, and answers its question with yes."""
        keyboard, terminal = pty.openpty()
        streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
        command = ["agent-notes", *arguments]
        with subprocess.Popen(command, cwd=self.root, env=self.environment, **streams) as process:
            os.close(terminal)
            os.write(keyboard, b"y\n")
            shown = read_until_closed(keyboard)
        assert process.returncode == 0 and "[y/N]" in shown, shown


def read_until_closed(keyboard):
    shown = b""
    with open(keyboard, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(4096):
                shown += chunk
        except OSError:
            pass  # How Linux reports that the other end has closed.
    return shown.decode()
