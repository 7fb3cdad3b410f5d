# Deleting or moving any file can break an import or a pattern, so both hooks run on every commit.
- id: ctxsim
  name: ctxsim check
  description: Find mistakes in what Claude Code loads, and hold it to its budgets.
  entry: ctxsim check --project-only
  language: python
  pass_filenames: false
  always_run: true
- id: ctxsim-fix
  name: ctxsim check --fix
  description: The same, and make the fixes that work in simulation.
  entry: ctxsim check --project-only --fix
  language: python
  pass_filenames: false
  always_run: true
