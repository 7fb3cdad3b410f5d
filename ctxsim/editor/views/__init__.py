"""The VS Code extension's own requests. extension/src/protocol.ts gives their forms.

`requests` answers each. `context`, `timeline` and `live` lay out the three views from the rows of `tree`, and `pages`
the read-only documents. They add icons, colours and links, and take every label, size and sentence from `report`.
"""
