"""The words of `show --sections` and of `move`."""
