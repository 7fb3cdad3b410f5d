# Deleting or moving any file can break an import or a pattern, so the hooks run on every commit.
# pre-commit sets unstaged edits aside, and --tracked-only the untracked files. What is left is the commit.
- id: ctxsim
  name: ctxsim check
  description: Find mistakes in what Claude Code loads, and hold it to its budgets.
  entry: ctxsim check --tracked-only
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
- id: ctxsim-fix
  name: ctxsim check --fix
  description: The same, and make the fixes that work in simulation.
  entry: ctxsim check --tracked-only --fix
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: ctxsim-loss
  name: ctxsim diff --fail-on-loss
  description: Stop a commit after which some text can no longer reach the model.
  entry: ctxsim diff --tracked-only --fail-on-loss
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: ctxsim-test
  name: ctxsim test
  description: Play the repository's scenarios, and check their expectations.
  entry: ctxsim test --tracked-only
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
