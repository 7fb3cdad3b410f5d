"""What users store, and what scripts read: pydantic models. They are slow to import, so import them late."""
