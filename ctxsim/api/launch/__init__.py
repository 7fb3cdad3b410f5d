"""What a project is opened with: its files (`tree`), its `options` and ctxsim.toml (`config`).

`inputs` joins the three into the `Launch` and the file system that the engine needs.
"""
