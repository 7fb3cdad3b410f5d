"""Running a real Claude Code, as a black box, to see what it sends to the model (docs/contributing.md).

`playing` makes an event happen in a `print_client` or a `terminal_client`. That talks to `scripted_api`, which keeps
each request, and `requests` finds the instruction files in it. Three tools build on this:

    record         plays a `case` on one of the `builds`, in a `sandbox` or `wine`, and stores its `recorded_steps`
    differential   does the same for random cases, and compares them with the simulation
    verify         compares the simulation with the user's own Claude Code, in the user's own project
"""
