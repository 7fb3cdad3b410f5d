"""What a shell command would print, computed from the files. Nothing is ever executed.

`syntax` parses the command, `evaluate` plays it with the few `programs` that only print, and `views` says which files
Claude Code counts as viewed. Any other command gives an unknown result. `running.run` is the way in.
"""
