"""Finding what a launch offers besides instruction files: plugins, skills, agents, hooks and MCP servers.

This needs only the files and the settings, and no conversation. Where two definitions share a name, the winner is
chosen here, and the loser gets a decision.
"""
