"""What a scenario expects of the context at one moment."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ctxsim.scenarios.strict import Strict


def _listed(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


def _has_words(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text


_Text = Annotated[str, AfterValidator(_has_words)]
_Texts = Annotated[list[_Text], BeforeValidator(_listed, json_schema_input_type=str | list[str])]


class Expect(Strict):
    """Relative paths start where those of events do. One value may stand for a list of one."""

    loaded: _Texts = []  # noqa: RUF012 (pydantic copies it)
    """Each of these files is loaded."""
    not_loaded: _Texts = []  # noqa: RUF012
    """None of these files is loaded."""
    listed: _Texts = []  # noqa: RUF012
    """Each of these skill, command or agent files has its entry in a listing, with its description."""
    not_listed: _Texts = []  # noqa: RUF012
    """None of these files has an entry in a listing."""
    exactly: _Texts | None = None
    """The instruction files and attachments are these and no others, in any order."""
    order: Annotated[list[_Text], Field(min_length=2)] | None = None
    """These files are loaded, and the model sees them in this order."""
    text: _Texts = []  # noqa: RUF012
    """Each phrase is in context. Any run of white space matches any other."""
    no_text: _Texts = []  # noqa: RUF012
    """None of these phrases is in context."""
    max_tokens: int | None = Field(default=None, ge=0)
    """The budget for what Claude Code loads. Prompts, reads, writes and tool results do not count."""
    reach: dict[str, _Texts] = {}  # noqa: RUF012
    """For an instruction file or a skill, the folders, files or globs whose reading loads or wakes it, and no other."""

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if all(getattr(self, name) == field.default for name, field in Expect.model_fields.items()):
            raise ValueError("it expects nothing; give it a key such as `loaded`")
        return self
