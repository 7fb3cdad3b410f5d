"""The finished answers of the commands: each as a report for people, and as JSON.

These are not public. They exist so that the command line can lay an answer out without knowing the layers below.
"""
