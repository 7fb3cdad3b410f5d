"""The VS Code extension's own requests. extension/src/protocol.ts gives their forms."""
