"""The Python API: thin facades over the engine."""
