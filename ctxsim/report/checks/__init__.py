"""The words of `check`: each finding's problem and remedy, the titles of fixes, and the summary."""
