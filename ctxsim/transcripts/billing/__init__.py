"""What the API billed for a real conversation, and what caused it (docs/replay.md).

`usage` reads the API's figures from a reply. `entries` counts what each record puts in context. The `ledger` takes the
records one at a time, and sets the two side by side at each request. Nothing is found by subtraction: what the
entries do not explain stays unexplained. `cache` says why a request missed the cache, `money` prices the requests,
and `unused` finds what was listed and never called.
"""
