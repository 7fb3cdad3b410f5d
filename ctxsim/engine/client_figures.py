"""The size of each row's own wording, as `python -m ctxsim.live.record figures` measures it."""

from typing import NamedTuple

from ctxsim.engine.behaviours import Mode


class Figures(NamedTuple):
    """In tokens of the `claude` counter, but for the listing of the client's own skills, which is in characters."""

    print_prompt: int
    terminal_prompt: int
    print_tools: int
    terminal_tools: int
    first_request: int
    bundled_listing: int

    @property
    def system_prompt(self) -> dict[Mode, int]:
        return {"print": self.print_prompt, "terminal": self.terminal_prompt}

    @property
    def tools(self) -> dict[Mode, int]:
        return {"print": self.print_tools, "terminal": self.terminal_tools}


FIGURES = {
    "2.1.240": Figures(3093, 3167, 22064, 26147, 2242, 4276),
    "2.1.358": Figures(2304, 2378, 12386, 13537, 3554, 6316),
}
