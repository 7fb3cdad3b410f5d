"""Models for what users write, whose every complaint is one sentence."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from ctxsim.errors import CtxsimError, suggestion

T = TypeVar("T")


class Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise ValueError(f"`{key}` is not a key here; {suggestion(str(key), known)}")
        return given


def validated(adapter: TypeAdapter[T], given: Any, source: str) -> T:
    try:
        return adapter.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] in ("model_type", "dict_type"):
            problem = "keys with values are needed"
        problem = problem[0].lower() + problem[1:] + ("" if problem[-1] in ".?" else ".")
        raise CtxsimError(f"{source}{_where(first['loc'])}: {problem}") from None


def _where(steps: tuple[int | str, ...]) -> str:
    # A union's tags are in angle brackets, so that they can be told from the user's keys.
    words = [f"item {step + 1}" if isinstance(step, int) else f"`{step}`" for step in steps if str(step)[:1] != "<"]
    return "".join(f", {word}" for word in words)
