"""Prettier, with any of its wrapping styles, disturbs no approval in a project that `init` has set up."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

BINARY = os.environ["AGENT_NOTES_BIN"]
PRETTIER = Path(__file__).resolve().parents[2] / "editors/vscode/node_modules/.bin/prettier"

ORDINARY = """\
* [ ] __Keeps__ *every* column of snake_case_names, 2 * 3 of them, as [the format](https://example.com) says, however long
* [x] Reads 日本語の文章を読むことができます。これは折り返しが起こるほど長い文です。
  + nested, with `code`

|a|b|
|-|:-:|
|one|two|

> quoted
lazily
"""

UNTIDY = """\
* [ ] __Keeps__ *every* column of snake_case_names, 2 * 3 of them, as [the format][rfc] and <https://example.com> say, however long
* [x] Reads 日本語の文章を読むことができます。これは折り返しが起こるほど長い文です。日本語の文章を読むことができます。
    + nested, with a hard break\\
      and `code  spans`

1) first
1) second ~~struck~~ &amp; escaped \\* star

###   Sub heading ###

|a|b|
|-|:-:|
|one|two \\| three|

> quoted
lazily <!-- a
comment -->

~~~js
const  rows={a:1,'b':[2,3]}
rows.map(x=>x*2)
~~~

```yaml
key:   'value'
list: [1,2]
```

    indented code

***

[rfc]: <https://example.com/rfc> 'The format'
"""


class Prettier(unittest.IsolatedAsyncioTestCase):
    def run_here(self, *command):
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=True).stdout

    def codes(self):
        report = json.loads(self.run_here(BINARY, "check", "--format", "json"))
        return [found["code"] for found in report["diagnostics"]]

    async def approve(self, note):
        editor = LanguageClient("editor", "1")
        for method in ("textDocument/publishDiagnostics", "agentNotes/boardChanged"):
            editor.feature(method)(lambda _: None)
        await editor.start_io(BINARY, "lsp")
        await editor.initialize_async(types.InitializeParams(capabilities=types.ClientCapabilities()))
        command = types.ExecuteCommandParams("agentNotes.approve", [{"uri": note.as_uri()}])
        await editor.workspace_execute_command_async(command)
        await editor.shutdown_async(None)
        editor.exit(None)
        await editor.stop()

    async def approve_plan(self, text):
        self.run_here(BINARY, "new", "workflow", "Import *all* a_b", "--mode", "manual")
        self.run_here(BINARY, "new", "task", "WF001", "Read the [first] sheet", "--id", "T002")
        [task], [workflow] = self.root.rglob("task-T002-*"), self.root.rglob("wf-*")
        task.write_text(task.read_text().replace("## Evidence", f"{text}\n## Evidence"))
        self.run_here(BINARY, "advance", "WF001", "awaiting_plan_approval")
        await self.approve(workflow)
        return task

    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="vault-")))

    async def test_init_keeps_it_out_of_the_notes(self):
        (self.root / ".prettierrc").write_text("{}")
        (self.root / "README.md").write_text(UNTIDY)
        self.run_here(BINARY, "init")
        await self.approve_plan(UNTIDY)
        self.run_here(PRETTIER, "--write", "--prose-wrap=always", ".")
        self.assertNotEqual((self.root / "README.md").read_text(), UNTIDY)
        self.assertEqual(self.codes(), [])

    async def test_what_it_does_to_ordinary_prose_is_no_change(self):
        task = await self.approve_plan(ORDINARY)
        for style in (
            ["--prose-wrap=preserve"],
            ["--prose-wrap=always", "--print-width=30"],
            ["--prose-wrap=never"],
        ):
            before = task.read_text()
            self.run_here(PRETTIER, "--write", "--end-of-line=crlf", *style, ".")
            self.assertNotEqual(task.read_text(), before)
            self.assertEqual(self.codes(), [], self.run_here(BINARY, "review", "T002"))

        task.write_text(task.read_text().replace("example.com", "example.org"))
        self.assertEqual(self.codes(), ["changed_since_approval"])
