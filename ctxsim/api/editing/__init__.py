"""The calls behind the language server. None of them is public.

An `EditedProject` is a project with the editor's unsaved text laid over it. It keeps results between keystrokes, and
`disk_changes` says when they are out of date. Each other module takes one, and returns a finished answer whose words
come from `report.editor`. Paths are the engine's, and a place in a file is an offset into its text: nothing here knows
about URIs or the protocol's positions.

    inside one file   setup_file, dimming, imports, section_moves
    the views         viewpoint, overview, status, choices
    the timeline      timelines, saving (these import pydantic, so they are imported when first needed)
"""
