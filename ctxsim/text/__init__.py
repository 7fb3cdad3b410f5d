"""The client's text formats: frontmatter, comments, imports, patterns. Strings in, values out."""
