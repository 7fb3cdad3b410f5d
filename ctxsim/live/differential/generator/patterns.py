"""Patterns for rules and excludes, made from the project's own paths so that many of them match."""

import json

from ctxsim import paths
from ctxsim.live.differential.generator.builder import CaseBuilder

# For the path a/b/x.ts: {top} is a, {folder} is a/b, {last} is b, {name} is x.ts, {stem} is x and {ending} is .ts.
_USUAL = ("**/*{ending}", "{top}/**", "{top}/**/*", "{folder}/**/*{ending}", "*{ending}", "{path}", "{folder}/*")
_ODD = (
    *("{name}", "/{path}", "./{path}", "./{top}/**", "{top}", "{top}/", "{last}/", "/{top}/", "**/{last}/**", "*"),
    *("**", "**/*", "*/*", "*/{name}", "{top}/*/{name}", "{top}/**/{name}", "**/{stem}.*", "**{ending}", "{top}**"),
    *("**/*.{{ts,tsx}}", "{{{top},docs}}/**", "{{{top},lib/{{a,b}}}}/**/*", "**/*.{{md, py}}", "{{{name}}}"),
    *("?{ending}", "[a-x]*", "[!x]*{ending}", "**/[xy].ts", "[", "{upper}", "{name} ", "#{name}", "\\{name}"),
    *("!{path}", "!**/*{ending}", "!{top}/**", "!{last}/", "!*.test.ts", "../**", "~/**", "{absolute}", "+({name})"),
    *("{top}\\**", "{top}//{name}", "**/CLAUDE.md", ".claude/**", "{top}/**/", "**/.*", "{name}, *.py"),
)
_EXCLUDES = (
    *("{absolute}", "**/{name}", "**/{last}/{name}", "**/{last}/**", "**/{last}/*", "{parent}/**", "{parent}/*.md"),
    *("{path}", "{parent}", "**/{stem}.*", "**/{{{name},none.md}}", "**/{upper}", "**/rules/**", "**/*.local.md"),
    *("**/@({name}|a.md)", "**/{last}/!({name})", "**/[A-C]*.md", "/home/*/*/{name}", "~/**", "!**/proj/**"),
)


def rule_head(builder: CaseBuilder, base: str) -> str:
    """Return the frontmatter of a rule whose patterns count from `base`."""
    chosen = [rule_pattern(builder, base) for _ in builder.times(1, 3)]
    quoted = [json.dumps(pattern, ensure_ascii=False) for pattern in chosen]
    forms = [
        "paths:" + "".join(f"\n  - {pattern}" for pattern in quoted),
        f"paths: [{', '.join(quoted)}]",
        f"paths: {json.dumps(', '.join(chosen))}",
    ]
    if builder.has("odd patterns", 0.5):
        forms = [
            f"paths: {', '.join(chosen)}",
            "paths:" + "".join(f"\n- {pattern}" for pattern in chosen),
            "paths:" + "".join(f"\n\t- '{pattern}'" for pattern in chosen),
            f"paths: [{', '.join(chosen)}]",
            "paths: [\n  " + ",\n  ".join(quoted) + "\n]",
            f"paths: {quoted[0]} # why",
            f"paths: >\n  {chosen[0]}",
            builder.pick(("globs", "Paths", "applyTo")) + f": {quoted[0]}",
            builder.pick(("paths:", "paths: []", 'paths: ""', "paths: 1")),
        ]
    lines = [builder.pick(forms)]
    if builder.chance(0.25):
        lines.append(builder.pick(("description: A rule", "description: Use: always", "alwaysApply: true", "# a note")))
        builder.random.shuffle(lines)
    return "---\n" + "\n".join(lines) + "\n---\n"


def rule_pattern(builder: CaseBuilder, base: str) -> str:
    below = [path for path in builder.sources if paths.is_within(path, base)] or builder.sources
    return _filled(builder.pick(_ODD if builder.has("odd patterns", 0.6) else _USUAL), builder.pick(below), base)


def exclude(builder: CaseBuilder) -> str:
    return _filled(builder.pick(_EXCLUDES), builder.pick(builder.instructions or builder.sources), builder.cwd)


def _filled(form: str, absolute: str, base: str) -> str:
    path, name, ending = paths.relative(absolute, base), paths.name(absolute), paths.extension(absolute)
    return form.format(
        absolute=absolute,
        parent=paths.parent(absolute),
        path=path,
        top=path.partition("/")[0],
        folder=path.rpartition("/")[0] or "src",
        last=paths.name(paths.parent(absolute)),
        name=name,
        upper=name.swapcase(),
        stem=name.removesuffix(ending),
        ending=ending,
    )
