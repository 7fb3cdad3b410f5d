"""What a project is opened with: its files (`tree`), its `options` and ctxsim.toml (`config`).
`measured` reads the sizes that `replay --learn` has stored.

`inputs` joins them into the `Launch` and the file system that the engine needs.
"""
