"""The language server. `files` holds what every editor gets by LSP, and `views` what the extension asks for."""
