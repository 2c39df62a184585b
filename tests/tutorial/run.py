"""Runs each command of docs/tutorial.md at a terminal, in an empty HOME, and compares what it prints.

With `--update`, it writes the output into the page instead. AGENT_NOTES_BIN names the binary.
"""

import difflib
import os
import pty
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"
BLOCK = re.compile(r"^(`{3,})console\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
# `run` prints its check with a prompt too.
COMMAND = re.compile(r"(?<! run T001\n)^\$ (.*)", re.MULTILINE)
# What the reader types after each prompt.
ANSWERS = {"[y/N] ": "y", "gemini vscode] ": "claude"}
# Times, commit ids, fingerprints and durations.
VARYING = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\b[0-9a-f]{7,}\b|\d[\d.]* m?s\b|\"durationMs\": \d+")
GIT_CONFIG = "[user]\nname = You\nemail = you@example.com\n"


class Shell:
    def __init__(self, home):
        self.home, self.state = home, home / ".state"
        self.state.write_text("")
        (home / ".gitconfig").write_text(GIT_CONFIG)
        (home / "bin").mkdir()
        (home / "bin/agent-notes").symlink_to(Path(os.environ["AGENT_NOTES_BIN"]).resolve())
        self.environment = {"HOME": str(home), "PATH": f"{home}/bin:/usr/bin:/bin", "TZ": "UTC"}
        self.environment |= {"NO_COLOR": "1", "TERM": "dumb", "GIT_PAGER": "cat"}

    def run(self, command):
        """The working folder and the functions last from one command to the next."""
        script = f'. {self.state}; {command}\n{{ declare -f; echo "cd $PWD"; }} >{self.state}'
        keyboard, terminal = pty.openpty()
        streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
        shown = b""
        with subprocess.Popen(["bash", "-c", script], cwd=self.home, env=self.environment, **streams):
            os.close(terminal)
            while chunk := read(keyboard):
                shown += chunk
                for prompt, answer in ANSWERS.items():
                    if shown.endswith(prompt.encode()):
                        os.write(keyboard, f"{answer}\n".encode())
        os.close(keyboard)
        text = shown.decode().replace("\r\n", "\n").replace(str(self.home), "~")
        return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


def read(keyboard):
    try:
        return os.read(keyboard, 4096)
    except OSError:
        return b""  # How Linux reports that the other end has closed.


def replayed(page, shell):
    def replay(block):
        commands = COMMAND.findall(block[2])
        transcript = "".join(f"$ {command}\n{shell.run(command)}" for command in commands)
        return f"{block[1]}console\n{transcript}{block[1]}"

    return BLOCK.sub(replay, page)


def main():
    page = PAGE.read_text()
    assert BLOCK.search(page), "The page has no commands."
    with tempfile.TemporaryDirectory() as home:
        now = replayed(page, Shell(Path(home).resolve()))
    if sys.argv[1:] == ["--update"]:
        PAGE.write_text(now)
        return
    versions = [VARYING.sub("…", text).splitlines(keepends=True) for text in (page, now)]
    difference = "".join(difflib.unified_diff(*versions, "docs/tutorial.md", "what was printed"))
    if difference:
        sys.exit(difference)
    print("The tutorial is true.")


main()
