"""`python -m tests.transcripts.scrub FROM TO` copies a folder of transcripts without the vendor's wording.

Only fields that are known to hold the case's own text are kept. Other text becomes an ellipsis.
"""

import json
import re
import sys
from pathlib import Path

GONE = "…"
RECORD = """type subtype uuid timestamp cwd version entrypoint isSidechain isMeta isCompactSummary sourceToolUseID
    compactMetadata agentType toolUseId"""
OUTCOME = "type file filePath originalFile agentId"
WHOLE = "nested_memory instructions file already_read_file compact_file_reference edited_text_file hook_blocking_error"


def only(fields, names):
    return {name: value for name, value in fields.items() if name in names.split()}


def without_lead(text):
    """The client's words before a path, at the top of a skill or of an AGENTS.md."""
    return re.sub(r"\A[A-Z][a-z :]+(?=/)", f"{GONE} ", text)


def block(given):
    if given["type"] == "tool_use":
        return given
    if given["type"] == "text":
        return {"type": "text", "text": without_lead(given["text"]) if "MARK_" in given["text"] else GONE}
    content = given["content"]
    if isinstance(content, list):
        content = [part if part["type"] == "image" else {"type": "text", "text": GONE} for part in content]
    elif not re.fullmatch(r"([0-9]+\t.*\n?)+", content):
        content = GONE
    return only(given, "type tool_use_id is_error") | {"content": content}


def message(record):
    given = record["message"]
    content = given["content"]
    if isinstance(content, list):
        content = [block(part) for part in content]
    elif record.get("isMeta") or record.get("isCompactSummary") or content.startswith("<local-command"):
        content = "".join(re.findall(r"\A<[a-z-]+>", content)) + GONE
    return only(given, "id model") | {"content": content}


def attachment(given):
    kind = given["type"]
    if kind == "hook_additional_context":
        return given | {"content": [without_lead(text) for text in given["content"]]}
    if kind == "invoked_skills":
        return given | {"skills": [skill | {"content": without_lead(skill["content"])} for skill in given["skills"]]}
    if kind == "queued_command":
        return {"type": kind, "prompt": "".join(re.findall(r"\A<[a-z-]+>", given["prompt"])) + GONE}
    return given if kind in WHOLE.split() else {"type": kind}


def scrubbed(record):
    kept = only(record, RECORD)
    if "message" in record:
        kept["message"] = message(record)
    if "attachment" in record:
        kept["attachment"] = attachment(record["attachment"])
    if isinstance(record.get("toolUseResult"), dict):
        kept["toolUseResult"] = only(record["toolUseResult"], OUTCOME)
    return kept


def main(source, target):
    for path in (*source.rglob("*.jsonl"), *source.rglob("*.meta.json")):
        records = map(json.loads, path.read_bytes().splitlines())
        kept = (scrubbed(record) for record in records if not record.get("type", "").startswith(("api-", "queue-")))
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in kept)
        copy.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
