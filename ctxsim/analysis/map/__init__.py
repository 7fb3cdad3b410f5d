"""What a read of each file of a repository loads.

`equivalent_files` sorts the files into kinds that the engine cannot tell apart, and `survey` plays one read of each
kind. For `check` it only probes each folder that has instruction files. `cost_map` keeps the part that was asked for.
"""
