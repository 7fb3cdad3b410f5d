"""The report of a diff: `comparison` has its sentences and lists, and `rows` the rows in them."""
