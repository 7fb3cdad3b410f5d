"""The text of an instruction file: Markdown with imports, comments and frontmatter."""

from collections.abc import Sequence

from ctxsim import paths
from ctxsim.live.case import HOME
from ctxsim.live.differential.generator.builder import CaseBuilder

# In these forms, {t} is an import token and {m} a mark.
_PLAIN_IMPORTS = ("{t}", "{t}", "See {t} for more", "- {t}", "Read {t}.")
_IMPORTS = (
    *("({t})", "(see {t})", "{t}, then", "{t}: all", "see:{t}", "{t}#usage", '"{t}"', "Why not {t}?", "\\{t}"),
    *("**{t}**", "*{t}*", "_{t}_", "**Note:** {t}", "~~{t}~~", "`{t}`", "` {t} `", "`x`{t}", "见 {t}。"),
    *("# {t}", "> {t}", "1. {t}", "- a\n  - {t}", "- use ` {t} `", "- [ ] {t}", "* a\n\n  {t}", "    {t}", "\t{t}"),
    *("```\n{t}\n```", "~~~md\n{t}\n~~~", "- a\n  ```\n  {t}\n  ```", "[{t}](u)", "[a]({t})", "![{t}](u)"),
    *("| a | b |\n| - | - |\n| {t} | c |", "<!-- {t} -->", "<!-- c --> {t}", "a <!-- {t} --> b", "<b>{t}</b>"),
    *("<rules>\n{t}\n</rules>", "<details>\n\n{t}\n\n</details>", "{t}\n===", "a  \n{t}", "a<br>{t}"),
)
_MARKUP = (
    *("<!-- {m} -->", "<!--\n{m}\n\nmore\n-->", "<!-- {m} --> after", "before <!-- {m} -->", "  <!-- {m} -->"),
    *("<!-- a --><!-- {m} -->", "- item\n  <!-- {m} -->", "> <!-- {m} -->", "```html\n<!-- {m} -->\n```"),
    *("<div>\n<!-- {m} -->\n</div>", "`<!-- {m} -->`", "[ref]: https://example.com/{m}", "[//]: # ({m})"),
    *("# Title {m}", "## {m} ##", "---", "***", "- one\n- two {m}", "1. one\n2. two", "> quote {m}", "    code {m}"),
    *("| a | b |\n|---|---|\n| 1 | {m} |", "mail dev@example.com or @alice", "use @types/node", "规范 😀 é {m}"),
    *("<important>\n{m}\n</important>", "trailing  ", "a\tb", "Title\n-----", "```\nunclosed", "<!-- unclosed"),
)
_HEADS = (
    *("---\ntitle: {m}\n---\n", "---\n---\n", "---\nnot yaml {m}\n---\n\n", '---\npaths: "**/*.ts"\n---\n'),
    *("\n---\na: {m}\n---\n", "--- \na: b --- {m}\n---\n", "---\nunclosed {m}\n"),
)


def text(builder: CaseBuilder, path: str, targets: Sequence[str], head: str = "") -> str:
    """Return a text for the file at `path`, which may import some of `targets`. `head` is its frontmatter."""
    if builder.chance(0.03):
        return head + builder.pick(("", " \n", "<!-- only a comment -->\n"))
    blocks = [f"text {builder.mark('TEXT')}"]
    if builder.has("markup", 0.6):
        blocks += [builder.pick(_MARKUP).format(m=builder.mark("MARKUP")) for _ in builder.times(1, 4)]
    if builder.has("imports", 0.5):
        for target in builder.some(targets, 1, 3):
            form = builder.pick(_IMPORTS if builder.has("markup", 0.5) else _PLAIN_IMPORTS)
            blocks.append(form.format(t=_token(builder, path, target)))
    if builder.has("large files", 0.15):
        blocks.append("a line of filler, to make it long\n" * builder.pick((30, 585, 600, 700)) + builder.mark("END"))
    builder.random.shuffle(blocks)
    if not head and builder.has("markup", 0.15):
        head = builder.pick(_HEADS).format(m=builder.mark("HEAD"))
    whole = head + "".join(block + builder.pick(("\n", "\n\n", "\n\n")) for block in blocks)
    whole = whole.removesuffix("\n") if builder.chance(0.6) else whole
    if builder.has("markup", 0.1):
        whole = whole.replace("\n", "\r\n")
    return "\ufeff" + whole if builder.has("markup", 0.04) else whole


def _token(builder: CaseBuilder, importer: str, target: str) -> str:
    relative = paths.relative(target, paths.parent(importer))
    from_home = f"~{target.removeprefix(HOME)}" if paths.is_within(target, HOME) else target
    spellings = (
        *[relative] * 6,
        f"./{relative}",
        f"./{relative}",
        target,
        from_home,
        paths.relative(target, builder.cwd),
    )
    return "@" + builder.pick(spellings).replace(" ", "\\ ")
