"""Random cases, played on real clients and in the simulation (docs/accuracy.md)."""
