"""What the client loads, and why. Nothing here does I/O or reads the clock."""
