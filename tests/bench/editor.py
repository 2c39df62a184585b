"""The editor's side of LSP. Every server is driven by this same code."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import notes
from process import BenchError, Json, Process
from servers import Fault, Server
from vaults import Vault

HEADER = re.compile(rb"Content-Length: (\d+)\r\n(?:[^\r]+\r\n)*\r\n", re.IGNORECASE)
PUBLISH = "textDocument/publishDiagnostics"
INCREMENTAL_SYNC = 2
# What one keystroke sets off must not be charged to the next.
PAUSE_S = 0.002


class Editor(Process):
    def __init__(self, server: Server, vault: Vault) -> None:
        self.server, self.vault = server, vault
        self.diagnostics: dict[str, list[Json]] = {}
        self.published_at = time.perf_counter()
        self.is_incremental = False
        super().__init__(server.command, vault.root, server.environment)

    def _frame(self, body: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)

    def _find_body(self, unread: bytearray) -> slice | None:
        header = HEADER.search(unread, 0, 256)
        end = header.end() + int(header[1]) if header else 0
        return slice(header.end(), end) if header and end <= len(unread) else None

    def _observe(self, message: Json) -> None:
        if message.get("method") == PUBLISH:
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            self.published_at = self.received_at
        elif "method" in message and "id" in message:
            self.send({"id": message["id"], "result": None})

    def initialize(self) -> None:
        root = self.vault.root.as_uri()
        result, _ = self.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": root,
                "workspaceFolders": [{"uri": root, "name": "vault"}],
                "capabilities": {"textDocument": {"publishDiagnostics": {}}},
            },
        )
        sync = result["capabilities"]["textDocumentSync"]
        self.is_incremental = (sync["change"] if isinstance(sync, dict) else sync) == INCREMENTAL_SYNC
        self.notify("initialized", {})

    def open(self, path: Path, text: str) -> None:
        document = {"uri": path.as_uri(), "languageId": "markdown", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def wait_for_fault(self, path: Path, fault: Fault, *, is_present: bool) -> None:
        uri = path.as_uri()

        def is_it(message: Json) -> bool:
            if message.get("method") != PUBLISH or message["params"]["uri"] != uri:
                return False
            return is_present == any(str(found.get("code")) == fault.code for found in self.diagnostics[uri])

        self.wait_for(f"diagnostics {'with' if is_present else 'without'} {fault.code}", is_it)


@contextmanager
def started(server: Server, vault: Vault) -> Iterator[Editor]:
    with Editor(server, vault) as editor:
        editor.initialize()
        yield editor


def with_fault(text: str, fault: Fault) -> str:
    return text.replace(fault.anchor, fault.anchor + fault.typed, 1)


def position_after(text: str, anchor: str) -> dict[str, int]:
    """Generated notes are ASCII, so every position encoding agrees."""
    before = text[: text.index(anchor) + len(anchor)]
    return {"line": before.count("\n"), "character": len(before.rpartition("\n")[2])}


class Typist:
    """Types a server's fault into an open note and takes it out again."""

    def __init__(self, editor: Editor, path: Path) -> None:
        self.editor, self._path, self._fault = editor, path, editor.server.keystroke
        self._version = 1
        sound = path.read_text()
        self._typing: Json = {"text": with_fault(sound, self._fault)}
        self._repair: Json = {"text": sound}
        if editor.is_incremental:
            start = position_after(sound, self._fault.anchor)
            end = {**start, "character": start["character"] + len(self._fault.typed)}
            self._typing = {"range": {"start": start, "end": start}, "text": self._fault.typed}
            self._repair = {"range": {"start": start, "end": end}, "text": ""}
        editor.open(path, sound)

    def _change(self, change: Json, *, causes_fault: bool) -> float:
        self.editor.listen(PAUSE_S)
        self._version += 1
        document = {"uri": self._path.as_uri(), "version": self._version}
        sent_at = self.editor.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
        )
        self.editor.wait_for_fault(self._path, self._fault, is_present=causes_fault)
        return self.editor.received_at - sent_at

    def keystroke(self) -> float:
        """Seconds from the fault to its diagnostic. The repair is waited for too, so no answer is an old one."""
        seconds = self._change(self._typing, causes_fault=True)
        self._change(self._repair, causes_fault=False)
        return seconds


@contextmanager
def typing_in(server: Server, vault: Vault, path: Path | None = None) -> Iterator[Typist]:
    """A server that has finished starting, with a note open: by default the vault's usual task."""
    with started(server, vault) as editor:
        typist = Typist(editor, path or vault.task)
        editor.settle()
        yield typist


def time_to_first_diagnostics(server: Server, vault: Vault) -> float:
    text = with_fault(vault.task.read_text(), server.on_opening)
    with started(server, vault) as editor:
        editor.open(vault.task, text)
        editor.wait_for_fault(vault.task, server.on_opening, is_present=True)
        return editor.since_start()


def time_to_full_index(server: Server, vault: Vault) -> float:
    """A search of the workspace is answered only once every note has been read."""
    wanted = notes.workflow_id(vault.last)
    with started(server, vault) as editor:
        symbols, _ = editor.request("workspace/symbol", {"query": wanted})
        if not symbols:
            raise BenchError(f"the index does not have {wanted}")
        return editor.since_start()
