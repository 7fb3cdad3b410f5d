"""Read-only file systems: the disk, a dict, a git revision, and an overlay on any of them."""
