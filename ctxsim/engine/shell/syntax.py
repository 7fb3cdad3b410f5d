"""A command line as a tree. Words keep their quotes; `words` expands them."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

MAX_DEPTH = 50

_SUBSTITUTION = r"\$\((?:[^()]++|\([^()]*+\))*+\)|`[^`]*+`|\$\{[^}]*+\}"
_QUOTED = rf"""\$'(?:[^'\\]|\\.)*+'|'[^']*+'|"(?:{_SUBSTITUTION}|[^"\\]|\\.)*+"|\\."""
_TOKEN = re.compile(
    r"(?:[ \t]|\\\n|#[^\n]*+)*+"
    r"(?:(?P<redirect>[0-9]?(?:<<<|<<-?|>>|[<>]&?)|&>>?)"
    r"|(?P<operator>&&|\|\||[;&|()\n])"
    rf"""|(?P<word>(?:{_SUBSTITUTION}|{_QUOTED}|[^ \t\n;&|()<>'"`\\])++)"""
    r"|\Z)",
    re.DOTALL,
)
_ASSIGNMENT = re.compile(r"[A-Za-z_][A-Za-z0-9_]*=")
_KEYWORDS = frozenset(["!", "[[", "case", "for", "function", "if", "select", "until", "while"])


@dataclass(frozen=True, slots=True)
class Command:
    """One program with its arguments. Without words, it stands for syntax that is not modelled."""

    words: tuple[str, ...] = ()
    redirects: tuple[tuple[str, str], ...] = ()
    """Each operator and its word. A here-document is given as the here-string that it equals."""


@dataclass(frozen=True, slots=True)
class Chain:
    """Parts run one after another, each with the operator before it: `;`, `&&` or `||`."""

    links: tuple[tuple[str, "Node"], ...]
    subshell: bool = False


@dataclass(frozen=True, slots=True)
class Pipeline:
    stages: tuple["Node", ...]


Node = Command | Chain | Pipeline
_Token = tuple[str, str]
_END: _Token = ("end", "")
_NEWLINE: _Token = ("operator", "\n")


class _NotModelled(Exception):
    pass


def parse(line: str) -> Chain:
    """From the first part that is not modelled (a loop, say), the rest of the line is one unknown command."""
    links: list[tuple[str, Node]] = []
    try:
        # One by one, so that the parts before a failure are kept.
        links.extend(_ShellParser(line).links(_END, depth=0))
    except _NotModelled:
        links.append((";", Command()))
    return Chain(tuple(links))


def _tokens(line: str) -> list[_Token]:
    tokens: list[_Token] = []
    awaiting_body: list[int] = []
    position = 0
    while (match := _TOKEN.match(line, position)) and match.lastgroup:
        tokens.append((match.lastgroup, match[match.lastgroup]))
        position = match.end()
        if tokens[-1] == ("redirect", "<<"):
            awaiting_body.append(len(tokens) - 1)
        while tokens[-1] == _NEWLINE and awaiting_body:
            index = awaiting_body.pop(0)
            body, position = _here_document(line, position, delimiter=tokens[index + 1][1])
            tokens[index : index + 2] = [("redirect", "<<<"), ("word", body)]
    return [*tokens, _END if match else ("unreadable", "")]


def _here_document(line: str, start: int, delimiter: str) -> tuple[str, int]:
    """The body as a quoted word, and the position after it."""
    bare = re.sub(r"""['"\\]""", "", delimiter)
    closing = re.compile(rf"^{re.escape(bare)}$\n?", re.MULTILINE).search(line, start)
    stop, after = closing.span() if closing else (len(line), len(line))
    body = line[start:stop].removesuffix("\n")
    if bare != delimiter:
        return "'" + body.replace("'", r"'\''") + "'", after
    return '"' + re.sub(
        r'\\[^"]|(\\?)"', lambda found: found[0] if found[1] is None else found[1] * 2 + r"\"", body
    ) + '"', after


class _ShellParser:
    def __init__(self, line: str) -> None:
        self.tokens = deque(_tokens(line))

    def take(self, token: _Token) -> bool:
        found = self.tokens[0] == token
        if found:
            self.tokens.popleft()
        return found

    def skip_newlines(self) -> None:
        while self.take(_NEWLINE):
            pass

    def links(self, closer: _Token, depth: int) -> Iterator[tuple[str, Node]]:
        operator = ";"
        while True:
            self.skip_newlines()
            if operator == ";" and self.take(closer):
                return
            node = self.pipeline(depth)
            following = self.tokens[0]
            if following != closer and not any(self.take(("operator", text)) for text in (";", "\n", "&&", "||")):
                raise _NotModelled
            yield operator, node
            operator = following[1] if following[1] in ("&&", "||") else ";"

    def pipeline(self, depth: int) -> Node:
        stages = [self.stage(depth)]
        while self.take(("operator", "|")):
            self.skip_newlines()
            stages.append(self.stage(depth))
        return Pipeline(tuple(stages)) if stages[1:] else stages[0]

    def stage(self, depth: int) -> Node:
        if depth > MAX_DEPTH or self.tokens[0][1] in _KEYWORDS:
            raise _NotModelled
        if self.take(("operator", "(")):
            return Chain(tuple(self.links(("operator", ")"), depth + 1)), subshell=True)
        if self.take(("word", "{")):
            return Chain(tuple(self.links(("word", "}"), depth + 1)))
        return self.command()

    def command(self) -> Command:
        if self.tokens[0][0] not in ("word", "redirect"):
            raise _NotModelled
        words: list[str] = []
        redirects = []
        while self.tokens[0][0] in ("word", "redirect"):
            kind, text = self.tokens.popleft()
            if kind == "word":
                if words or not _ASSIGNMENT.match(text):
                    words.append(text)
            elif self.tokens[0][0] == "word" and text != "<<-":
                redirects.append((text, self.tokens.popleft()[1]))
            else:
                raise _NotModelled
        return Command(tuple(words), tuple(redirects))
