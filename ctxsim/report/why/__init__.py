"""The answers of `why`, in words."""
