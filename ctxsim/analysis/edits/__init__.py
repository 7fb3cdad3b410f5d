"""The one safe way to edit a user's files: each edit is simulated first. Nothing here writes.

    before = Original(conversation, fs)           # or `api.changing.applying.original(inputs)`; share it between edits
    text = before.text(path)                      # as saved, with its byte order mark and line ends
    edit = simulate(before, {path: new_text, gone: None, created: "..."}, renames={old_path: new_path})
    edit.saves                                    # the fall of the start, in tokens; it plays only the start
    edit.risks                                    # it plays a few reads; an edit with any risk is never automatic
    edit.patch                                    # for `git apply` at the top of the repository
    applying.apply(inputs, edit.rewrites)         # all files or none

`simulate(edit.after, ...)` tries a further edit, and `combined(before, [edit, further])` makes one edit of them.
`report.edits.risk_sentence` puts a risk into words.

`original` holds the files before an edit, `simulation` tries it, and `risks` lists the harm that it may do.
`other_tools` knows which files are not Claude Code's alone. `rewriting` changes one value and leaves the rest as it
was written: its `as_saved` gives an edited text the line ends of its file. `patches` is the one writer of patches.
"""
