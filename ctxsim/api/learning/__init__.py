"""The call behind `Project.measure` and `replay --learn`: `measurements` finds the sizes, and `storing` writes them."""
