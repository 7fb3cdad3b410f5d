"""What becomes of each piece of text when a set-up changes, and whether any of it is lost.

    before = Reachable(conversation)            # or Reachable(conversation, survey); keep it for all trials
    after = Conversation.start(launch, fs.overlaid(changes))
    lost = fates.losses(before, after)          # the cheap proof: empty if nothing is lost
    every = fates.fates(before, Reachable(after))   # a `Fate` for each piece that is not where and as it was

`reachable` collects the text that can reach the model, with `pointers` for the documents that it names. `sentences`
cuts it up, `rewordings` matches what was edited, `entries` knows rows that only describe a file or a skill, and `fates`
puts these together.
"""
