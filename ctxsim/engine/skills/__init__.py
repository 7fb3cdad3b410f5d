"""Skills in a conversation.

The model first gets only a listing of names and descriptions (`skill_listing`). A skill with `paths`, or in a nested
folder, joins it once a file triggers it (`skill_triggers`). Its body enters when it is invoked (`skills`).
"""
