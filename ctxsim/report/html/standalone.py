"""Pages that are one file, and load nothing else."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template


def filled(package: str, **values: str) -> str:
    """Return a package's `page.html` with `values` in it. Only its `page.css` and `page.js` are allowed to apply."""
    frame, style, script = (
        files(package).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    return Template(frame).substitute(values, policy=policy, style=style, script=script)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
