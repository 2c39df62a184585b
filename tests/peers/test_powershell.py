"""The hooks that `init` writes, in the shell that Claude Code uses on Windows without Git Bash."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BINARY = Path(os.environ["AGENT_NOTES_BIN"])


class PowerShell(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run([BINARY, "init"], cwd=self.root, check=True, capture_output=True)

    def run_hook(self, *folders):
        """Asks whether the config may be overwritten."""
        settings = json.loads((self.root / ".claude/settings.json").read_text())
        command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        call = {"tool_name": "Write", "tool_input": {"file_path": ".agent-notes.yaml", "content": ""}}
        event = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(self.root)} | call)
        shell = shutil.which("pwsh")
        environment = {
            "PATH": os.pathsep.join(map(str, [*folders, "/usr/bin", "/bin"])),
            "HOME": str(self.root),
            "DOTNET_ROOT": str(Path(shell).parents[1] / "lib/dotnet"),
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
        }
        options = {"input": event, "env": environment, "capture_output": True, "text": True}
        ran = subprocess.run([shell, "-NoProfile", "-Command", command], check=False, **options)
        self.assertEqual(ran.returncode, 0, ran)
        return ran.stdout

    def test_the_hook_answers(self):
        self.assertIn('"deny"', self.run_hook(BINARY.parent))

    def test_a_missing_binary_denies_nothing(self):
        self.assertEqual(self.run_hook(), "")
