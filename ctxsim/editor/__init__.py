"""The language server. It turns the protocol's messages into calls of `api.editing`, and lays out their answers.

Each module imports only those below it in this list:

    lifecycle       starting, and keeping in step with the editor and the disk
    views           the requests of the VS Code extension, which extension/src/protocol.ts describes
    file_requests   the requests that every editor makes about one file
    sections        the lens and the code action on a heading, and the move of its section
    server          the state, and when the editor is told of a change
    protocol        LSP's error codes, and a burst of changes read as one
    open_file       one file's diagnostics, fixes, lenses, links, hovers and completions, as LSP's types
    folders         the folders of the workspace
    addresses       URIs and positions
"""
