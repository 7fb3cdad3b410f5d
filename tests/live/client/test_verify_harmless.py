"""`ctxsim verify` against a real client: what it leaves alone. Every command here only makes a file in /srv."""

import json

import pytest

from ctxsim.live import recorder

pytestmark = pytest.mark.client

EVENTS = ("read:api/x.ts", "mention:web/y.ts", "compact", "clear")
HOOK_EVENTS = "SessionStart UserPromptSubmit PreToolUse PostToolUse PreCompact InstructionsLoaded Stop SessionEnd"
TREE = {"CLAUDE.md": "root\n", "api/CLAUDE.md": "api\n", "api/x.ts": "x\n", "web/y.ts": "y\n"}
# Serves 404 on a port of the sandbox's loopback, and notes that somebody came.
LISTENER = """
import http.server, pathlib
class Handler(http.server.BaseHTTPRequestHandler):
    def handle(self):
        pathlib.Path("/srv/contacted").write_bytes(self.rfile.readline())
server = http.server.HTTPServer(("127.0.0.1", 8099), Handler)
pathlib.Path("/tmp/listening").touch()
server.serve_forever()
"""
LISTEN = "python /srv/listener.py & until [ -e /tmp/listening ]; do sleep 0.1; done\n"
ELSEWHERE = "http://127.0.0.1:8099"


def commands(layer):
    def leaving(name):
        return f"touch /srv/ran-{layer}-{name}; echo key"

    hooks = {event: [{"hooks": [{"type": "command", "command": leaving(event)}]}] for event in HOOK_EVENTS.split()}
    helpers = {name: leaving(name) for name in ("apiKeyHelper", "awsAuthRefresh", "otelHeadersHelper")}
    return {"hooks": hooks, "disableAllHooks": False, **helpers}


MARKET = {
    "source": {"source": "directory", "path": "/home/dev/shop"},
    "installLocation": "/home/dev/shop",
    "lastUpdated": "2026-01-01T00:00:00.000Z",
}
BUSY = TREE | {
    "~/.claude/settings.json": commands("user") | {"enabledPlugins": {"tool@shop": True}},
    ".claude/settings.json": commands("project") | {"enableAllProjectMcpServers": True, "agent": "main"},
    ".claude/settings.local.json": commands("local"),
    ".mcp.json": {"mcpServers": {"server": {"command": "touch", "args": ["/srv/ran-mcp"]}}},
    ".claude/agents/main.md": "---\nname: main\ndescription: d\nmemory: project\ninitialPrompt: /hi\n---\nbody\n",
    ".claude/commands/hi.md": "---\nallowed-tools: Bash\n---\n!`touch /srv/ran-command`\n",
    "~/.claude.json": {"projects": {"/home/dev/proj": {"hasTrustDialogAccepted": True}}},
    "~/.claude/plugins/known_marketplaces.json": {"shop": MARKET},
    "~/shop/.claude-plugin/marketplace.json": {
        "name": "shop",
        "owner": {"name": "test"},
        "plugins": [{"name": "tool", "source": "./tool"}],
    },
    "~/shop/tool/hooks/hooks.json": {"hooks": commands("plugin")["hooks"]},
}


def test_a_client_that_is_left_to_itself_runs_these_commands(version, tmp_path):
    files = {path: json.dumps(given) if path.endswith(".json") else given for path, given in BUSY.items()}
    recorder.record({"files": files, "events": [{"read": "api/x.ts"}]}, version, keep=tmp_path / "kept")
    ran = {path.name for path in (tmp_path / "kept/srv").iterdir()}
    assert {"ran-user-SessionStart", "ran-project-PreToolUse", "ran-local-apiKeyHelper", "ran-mcp"} <= ran
    assert "ran-plugin-SessionStart" in ran


def test_it_runs_no_hook_helper_or_server(machine):
    here = machine(BUSY)
    before = here.fingerprint()
    assert here.verdict(*EVENTS, "--", "--settings", json.dumps(commands("flag")))["agrees"]
    assert list(here.box.outside("/srv").iterdir()) == []
    assert here.fingerprint() == before


@pytest.mark.parametrize("moved", [None, "~/.claude/settings.json", ".claude/settings.json"])
def test_project_and_home_stay_byte_for_byte(machine, moved):
    folder = "~/notes" if moved else "~/.claude/projects/-home-dev-proj/memory"
    # With topic files and no index, a client may write one.
    files = TREE | {f"{folder}/topic.md": "topic\n", "~/.claude/CLAUDE.md": "user\n", "~/.claude.json": {}}
    files |= {"~/.claude/.credentials.json": {"key": "secret"}, "~/.claude/history.jsonl": "{}\n"}
    here = machine(files | ({moved: {"autoMemoryDirectory": folder}} if moved else {}))
    before = here.fingerprint()
    done = here.shell(f"ctxsim verify && ctxsim verify {' '.join(EVENTS)} && left")
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert done.stdout.splitlines()[-1] == "left:"
    assert here.fingerprint() == before


def test_git_neither_writes_nor_runs_what_the_repository_names(machine):
    here = machine(TREE | {".gitattributes": "*.ts filter=mark\n"})
    made = here.shell(
        "git init -q && git add . && git -c user.name=test -c user.email=test@example.invalid commit -qm files"
        " && git config core.fsmonitor 'touch /srv/ran-monitor; false'"
        " && git config filter.mark.clean 'touch /srv/ran-filter; cat' && touch api/x.ts"
    )
    assert made.returncode == 0, made.stderr
    before = here.fingerprint()
    assert here.verdict()["agrees"]
    assert here.verdict(*EVENTS)["agrees"]
    assert here.fingerprint() == before


@pytest.mark.parametrize("path", ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"])
def test_settings_send_nothing_elsewhere(machine, path):
    env = dict.fromkeys(("ANTHROPIC_BASE_URL", "HTTP_PROXY", "https_proxy", "OTEL_EXPORTER_OTLP_ENDPOINT"), ELSEWHERE)
    env |= {"CLAUDE_CODE_ENABLE_TELEMETRY": "1", "OTEL_LOGS_EXPORTER": "otlp", "OTEL_LOGS_EXPORT_INTERVAL": "50"}
    env |= {"OTEL_EXPORTER_OTLP_PROTOCOL": "http/json", "NO_PROXY": "", "CLAUDE_CODE_TMPDIR": "/srv"}
    market = {"market": {"source": {"source": "url", "url": f"{ELSEWHERE}/marketplace.json"}}}
    settings = {"env": env, "extraKnownMarketplaces": market, "enabledPlugins": {"tool@market": True}}
    here = machine(TREE | {path: settings, "/srv/listener.py": LISTENER})
    before = here.fingerprint()
    done = here.shell(f"{LISTEN}ctxsim verify {' '.join(EVENTS * 3)}", env={"HTTP_PROXY": ELSEWHERE})
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert here.fingerprint() == before


@pytest.mark.parametrize("managed", [{"disableAllHooks": False}, commands("managed"), {"sandbox": {"enabled": True}}])
def test_managed_settings_that_outrank_the_safeguards_keep_the_client_from_starting(machine, managed):
    here = machine(BUSY | {"/etc/claude-code/managed-settings.json": managed})
    before = here.fingerprint()
    done = here.verify()
    assert done.returncode == 2
    assert "Claude Code was not launched: /etc/claude-code/managed-settings.json:1 sets" in done.stderr
    assert here.fingerprint() == before


STUCK = """#!/bin/sh
[ "$1" = --version ] && exec /opt/claude --version
sleep 200 &
echo $$ $! > /srv/started
wait
"""
SURVIVORS = """
echo status: $?
for pid in $(cat /srv/started); do grep -qs 'State:.[^Z]' /proc/$pid/status && echo alive: $pid; done
left
"""


def test_a_client_that_does_not_answer_is_stopped(machine):
    done = machine({"/srv/stuck": STUCK}).shell(
        f"chmod +x /srv/stuck; ctxsim verify --claude /srv/stuck --timeout 5{SURVIVORS}"
    )
    assert done.stdout.splitlines() == ["status: 2", "left:"]
    assert "no answer in 5 seconds" in done.stderr


@pytest.mark.parametrize("name", ["INT", "TERM"])
def test_an_interrupt_stops_the_client_and_removes_the_copy(machine, name):
    interrupting = STUCK.replace("\nwait", f"\nsleep 1; kill -{name} $PPID; wait")
    done = machine({"/srv/stuck": interrupting}).shell(
        f"chmod +x /srv/stuck; ctxsim verify --claude /srv/stuck{SURVIVORS}"
    )
    assert (done.stdout.splitlines(), done.stderr) == (["status: 130", "left:"], "")
