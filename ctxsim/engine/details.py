"""The typed details of a decision. Each can also be printed, for the `detail` field that people read."""

from enum import StrEnum
from typing import NamedTuple


class Cause(StrEnum):
    """Which of several things led to one reason. The value is its wording, with `{}` for the value of `Because`."""

    # A tool call fails
    HOOK_REFUSES = "a hook refuses it"
    TOOL_MISSING = "this agent has no {} tool"
    TOOL_NOT_LISTED = "--tools leaves out the {} tool"
    NO_GIT_BASH = "Git for Windows is not installed, so Claude Code has no Bash tool"
    NO_POWERSHELL = "the PowerShell tool is off; it is on by default only on Windows"
    NO_SUCH_FILE = "there is no such file"
    NO_SUCH_FOLDER = "there is no such folder"
    NOT_A_FILE = "it is not a file"
    BINARY_FILE = "Claude Code does not read binary files"
    OVER_KIB = "it is over {} KiB"
    ONLY_FIRST_PAGE = "it is over the {:,} tokens of one read"
    TOO_MANY_LINES = "those lines are over the {:,} tokens of one read"
    TOO_LONG_TO_ATTACH = "it is over the {:,} tokens that a mention attaches"
    NEEDS_APPROVAL = "it needs an approval, which print mode cannot ask for"
    WRITE_TO_LINK = "it is a link, and Claude Code writes only to a link's target"
    NOT_READ = "the model has not read it"
    NOT_READ_AS_ON_DISK = "the model has not read it as it is on disk"
    CHANGED_SINCE_READ = "it has changed since the model read it"
    SAME_TEXT = "the old and new text are the same"
    NOT_EMPTY = "the file is not empty"
    NOTEBOOK = "notebooks have a tool of their own"
    NOT_ONE_MATCH = "the old text occurs {} times, not once"
    NO_FOLDER_FOR_IT = "its folder cannot be made"
    NO_SUCH_AGENT = "there is no such subagent"
    AGENT_HAS_NO_TOOLS = "its `tools` names no tool"
    NO_SUCH_SKILL = "there is no such skill"
    SKILL_NOT_TRIGGERED = "the skill is not triggered yet"
    SKILL_COMMAND_FAILS = "its command `{}` fails"
    NO_DESCRIPTION_TO_PRELOAD = "a plugin's skill needs a description to be preloaded"

    # An event loads no instructions
    SEARCH = "a search loads no instructions"
    OUTSIDE_LAUNCH_FOLDER = "it is outside the launch folder"
    LAZY_LOADING_OFF = "{} turns lazy loading off"
    MENTIONS_OFF = "{} turns mentions off"
    MENTIONED_FOLDER = "a mentioned folder is only listed"
    MODEL_HAS_TEXT = "the model has its current text already"
    COMMAND_RESULT_UNKNOWN = "it counts as viewed if the command succeeds, which is unknown"
    POWERSHELL_LOADS_NOTHING = "a PowerShell command loads nothing"
    SHELL_LOADS_NOTHING = "in {} a shell command loads nothing"
    WRITE_LOADS_NOTHING = "in {} a write or an edit loads nothing"

    # A skill is not listed, or cannot be invoked
    SKILL_TURNED_OFF = "of `{}`"
    LISTING_OFF = "{} turns the listing off"
    NO_SKILL_TOOL = "the model has no Skill tool here"
    NO_DESCRIPTION = "a plugin's skill needs a description"

    # Something is a part of the system prompt
    AGENT_PROMPT = "the prompt of {}"
    AGENT_MEMORY = "the memory of {}"
    SERVER_TOOLS = "the tools of {}"
    SERVER_TOOL_NAMES = "the names of the tools of {}, whose definitions wait for a search"
    FILE_OF_FLAG = "the file of {}"
    OUTPUT_STYLE = "the output style"

    # A hook adds nothing
    MEASURED_SILENT = "it printed nothing for the model when it was measured"
    NO_OUTPUT = "it prints nothing for the model"
    BROKEN_JSON = "its output looks like JSON and is not"
    EXIT_STATUS = "it ends with status {}"
    PLAIN_TEXT_IGNORED = "plain text from a {} hook does not reach the model"
    WRONG_VALUE = "`{}` in its output has a wrong value"
    CONTEXT_AT_THE_TOP = "`additionalContext` in its output is not inside `hookSpecificOutput`"
    WRONG_EVENT_NAME = "`hookEventName` in its output is not `{}`"

    # What a compaction does with a file
    ATTACHED_RAW = "raw"
    TOO_LARGE_TO_RESTORE = "it is too large to bring back, and no trigger will load it again"
    CHANGED_OR_READ = "it was changed, or read by the model"
    OVER_BYTES = "it is over {:,} bytes"

    # Which limit cuts a memory index
    CUT_BY_LINES = "lines"
    CUT_BY_SIZE = "size"

    # A definition or a settings file is ignored
    BAD_CONTENT = "{}"
    """The value describes the mistake."""
    PAST_OWN_LIMIT = "ctxsim does not follow Claude Code this far: {}"


class Because(NamedTuple):
    cause: Cause
    value: str | int = ""
    hint: str = ""
    """What the user may have meant."""

    def __str__(self) -> str:
        words = self.cause.value.format(self.value)
        return f"{words}; {self.hint}" if self.hint else words


class OtherFile(NamedTuple):
    """The file that triggered it, that wins over it, or that it links to."""

    path: str

    def __str__(self) -> str:
        return self.path


class Name(NamedTuple):
    """A skill, agent, hook event, switch, rule, pattern, import, extension or version, as it is written."""

    name: str

    def __str__(self) -> str:
        return self.name


class Limit(NamedTuple):
    """The limit that was reached. For a hook's output over the cap, it is the length of that output."""

    amount: int
    excess: int = 0
    """For a full listing, how many characters must go for all of it to fit."""

    def __str__(self) -> str:
        return f"{self.amount:,}"


class Lines(NamedTuple):
    """The only lines of a file that the model was given, counted from 1."""

    first: int
    last: int

    def __str__(self) -> str:
        if self.first > self.last:
            return "a place past the end"
        return f"line {self.first}" if self.first == self.last else f"lines {self.first}-{self.last}"


Details = Because | OtherFile | Name | Limit | Lines | None
