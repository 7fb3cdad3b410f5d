"""Holding the simulation against an installed client, in the user's own project and without harm to it."""
