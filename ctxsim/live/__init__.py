"""The real client: recording it, checking the simulation against it, and reading its transcripts."""
