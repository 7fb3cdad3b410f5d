"""What other programs read: the JSON of each command, SARIF and snapshots.

Each document is declared as a type, from which `schemas` writes the published JSON Schema. A later release may add a
field, and never takes one away.
"""
