"""The answers of `why`, in words.

`analysis/why` finds the facts, and nothing here looks for more. `causes`, `notes` and `lines` hold the words for each
type of fact, and `phrasing` the names of paths and steps that they share. `answer` joins them into a `Why`, and
`matches` does so for each line that holds a phrase.
"""
