"""The sentences of each check, in a module with the same name as that of its subject."""
