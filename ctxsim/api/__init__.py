"""The Python API, and the calls behind every front end.

`Project` and `Session` are the public way in. Each of their larger methods has a module here, such as `mapping` for
`Project.map`, which is imported on first use. It takes the project's `launch.Inputs`, asks `analysis` for facts, and
returns a result that `report` can put into words.

`answers`, `editing`, `exploring`, `expecting` and `statusline` serve only our own front ends, and are not public.
"""
