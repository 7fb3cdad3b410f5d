"""Why a file or a line is in context, or why not and what would load it.

`files.explain`, `lines.explain` and `phrases.find` look at the `Evidence` of a conversation, and return the typed facts
of `causes`, `notes` and `facts`. `report/why` turns those into sentences.

A file in context is explained by `present`. For any other, `absent` looks for the step that lost it or the decision
that keeps it out, and leaves skills, agents and styles to `definitions` and all the rest to `never_considered`.
Advice is never guessed: `attempts` and `definition_loads` play each suggestion in the engine first.
"""
