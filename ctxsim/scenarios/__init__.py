"""Reading the scenario files that users write.

`syntax` turns JSON or YAML into plain values, and the pydantic models check them, with one sentence for each mistake.
pydantic is slow to import, so import this package only when there is a scenario to read.
"""
