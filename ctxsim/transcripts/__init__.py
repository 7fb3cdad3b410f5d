"""Replaying a real conversation from the client's transcript (docs/replay.md)."""
