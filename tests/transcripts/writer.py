"""Transcripts made to order, in the shapes that the recorded ones have."""

import json
import os
import time
from itertools import count

from ctxsim.engine.instructions.memory import project_name

PROJECT = "/home/dev/proj"


class Log:
    """Each method writes its records at once, so a long log is never held in memory."""

    def __init__(self, path, version="2.1.358", cwd=PROJECT, **common):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self.cwd, self.file = path, cwd, path.open("w", encoding="utf-8")
        self.common = {"cwd": cwd, "version": version, "entrypoint": "cli", "timestamp": "2026-01-02T03:04:05.000Z"}
        self.common |= common
        self._numbers = count(1)
        self.model = self.billed = None
        """If they are set, each reply names that model, and says that so many tokens were sent."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()

    def record(self, kind, **fields):
        if kind == "assistant" and self.model:
            fields["message"]["model"] = self.model
        if kind == "assistant" and self.billed:
            fields["message"]["usage"] = {"input_tokens": 10, "cache_read_input_tokens": self.billed - 10}
        uuid = f"{next(self._numbers):036}"
        self.file.write(json.dumps({"type": kind, "uuid": uuid, **self.common, **fields}) + "\n")
        return uuid

    def attach(self, kind, **fields):
        return self.record("attachment", attachment={"type": kind, **fields})

    def prompt(self, text="hello"):
        self.record("user", message={"role": "user", "content": text})

    def startup(self, files, scope="Project"):
        listed = [{"path": self.at(path), "type": scope, "content": text} for path, text in files.items()]
        self.attach("instructions", files=listed)

    def reply(self):
        self.record(
            "assistant", message={"id": f"msg_{next(self._numbers)}", "content": [{"type": "text", "text": "."}]}
        )

    def call(self, tool, given, result="", outcome=None, **about):
        number = next(self._numbers)
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": given}
        uuid = self.record("assistant", message={"id": f"msg_{number}", "content": [block]})
        answer = {"type": "tool_result", "tool_use_id": block["id"], "content": result, **about}
        self.record("user", message={"content": [answer]}, toolUseResult=outcome)
        return uuid

    def read(self, path, text="x\n"):
        numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(text.split("\n"), 1))
        file = {"filePath": self.at(path), "content": text, "numLines": 1, "totalLines": 1}
        return self.call("Read", {"file_path": self.at(path)}, numbered, {"type": "text", "file": file})

    def edit(self, path, before="x\n", old="x", new="y"):
        given = {"file_path": self.at(path), "old_string": old, "new_string": new}
        self.call("Edit", given, ".", {"filePath": self.at(path), "originalFile": before})

    def create(self, path, text):
        outcome = {"type": "create", "filePath": self.at(path), "content": text, "originalFile": None}
        self.call("Write", {"file_path": self.at(path), "content": text}, ".", outcome)

    def load(self, path, text, raw=None):
        content = {"type": "Project", "content": text, "contentDiffersFromDisk": bool(raw), "rawContent": raw}
        return self.attach("nested_memory", path=self.at(path), content=content)

    def compact(self, trigger="auto", **about):
        self.record("system", subtype="compact_boundary", compactMetadata={"trigger": trigger, **about})
        self.record("user", message={"content": "the summary"}, isCompactSummary=True)

    def at(self, path):
        return path if path.startswith("/") else f"{self.cwd}/{path}"


class RunningLog(Log):
    """Each record is on the disk at once."""

    def __init__(self, home, folder, session="s1", model="claude-haiku-4-5"):
        super().__init__(home / ".claude/projects" / project_name(str(folder)) / f"{session}.jsonl", cwd=str(folder))
        self.model, self.billed = model, 30_000

    def record(self, kind, **fields):
        uuid = super().record(kind, **fields)
        self.write("")
        return uuid

    def write(self, text):
        """The file's time comes from a fine clock, so that the log that was written last is the newest."""
        self.file.write(text)
        self.file.flush()
        os.utime(self.path, ns=(time.time_ns(),) * 2)

    def begin(self, files, prompt="hello"):
        self.prompt(prompt)
        self.startup(files)
        self.reply()
        return self
