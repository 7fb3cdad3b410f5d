"""What Claude Code loads of a Markdown file, and which files it imports.

`document.prepare` is the way in. A text without `<!--` and without a possible `@` token needs no parsing. Otherwise
`outline` finds the blocks, with `block_rules`, `rows` and `html_blocks`. `import_search` then looks for tokens in them.
Only a block whose inline marks leave doubt goes to markdown-it, through `inline_rules` and `emphasis`.
`limits` bounds the work, and `source` leads from a parsed position back to the line of the file.
"""
