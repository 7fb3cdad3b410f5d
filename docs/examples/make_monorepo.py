"""Write the example monorepo into a new git repository: python docs/examples/make_monorepo.py FOLDER"""

import subprocess
import sys
from pathlib import Path

import yaml

if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
    sys.exit("Give the name of a folder that does not exist yet.")

folder = Path(sys.argv[1])
files = yaml.safe_load(Path(__file__).with_name("monorepo.yaml").read_text(encoding="utf-8"))["files"]
for name, text in files.items():
    if not name.startswith(("~", ".git/")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")

git = ["git", "-C", str(folder), "-c", "user.name=Example", "-c", "user.email=example@example.org"]
for command in (["init", "-q"], ["add", "--force", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Add the example"]):
    subprocess.run([*git, *command], check=True)
