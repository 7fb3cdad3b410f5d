"""Answers that are read from the engine's decisions."""
