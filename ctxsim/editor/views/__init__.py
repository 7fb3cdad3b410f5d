"""The VS Code extension's own requests. extension/src/protocol.ts gives their forms.

`requests` answers each. `context` and `timeline` lay out the two views from the rows of `tree`, and `pages` the
read-only documents. They add icons, colours and links, and take every label, size and sentence from `report`.
"""
