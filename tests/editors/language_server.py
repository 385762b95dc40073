"""clangd, driven as an editor drives it."""

import json
import subprocess
from pathlib import Path


class Clangd:
    def __init__(self, program: str, folder: Path) -> None:
        self._process = subprocess.Popen(
            [program, "--background-index=false", "-j=1"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._send("initialize", {"rootUri": folder.as_uri(), "capabilities": {}}, id=1)
        self._receive()
        self._send("initialized", {})

    def __enter__(self) -> "Clangd":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def _send(self, method, parameters, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self):
        length = int(self._process.stdout.readline().split(b":")[1])
        self._process.stdout.readline()
        return json.loads(self._process.stdout.read(length))

    def complaints(self, file: Path) -> list[str]:
        """The errors and warnings that an editor would show on opening the file, or its .clangd."""
        document = {"uri": file.as_uri(), "languageId": "cuda-cpp", "version": 1, "text": file.read_text()}
        self._send("textDocument/didOpen", {"textDocument": document})
        found = []
        while True:
            message = self._receive()
            if message.get("method") != "textDocument/publishDiagnostics":
                continue
            for each in message["params"]["diagnostics"]:
                if each["severity"] <= 2:
                    found.append(f"{each['range']['start']['line'] + 1}: {each['message']}")
            if message["params"].get("version") == 1:
                self._send("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})
                return found
