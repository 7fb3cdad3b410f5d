"""The model's tools, and the other ways in which a file's own text enters the context.

Each tool is a `calls.Tool`: a few stages, around which `calls.make` runs the hooks. A tool records the files that it
shows in `seen_files`, and asks `instructions.lazy` to load what they trigger.
"""
