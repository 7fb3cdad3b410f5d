"""All of the context that is not an instruction file. `moments` is where the rest of the engine calls in."""
