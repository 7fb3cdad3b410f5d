"""The forms in which a scenario gives a file's content."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Base64Bytes, BeforeValidator, Discriminator, Field, Tag, TypeAdapter

from ctxsim.fs.interface import Content, Folder, Link
from ctxsim.scenarios.strict import Strict, validated

MAX_BYTES = 64 * 1024 * 1024


def _truth(given: Any) -> Any:
    return True if given in ("true", "True", "TRUE", "yes") else given


Yes = Annotated[Literal[True], BeforeValidator(_truth)]


class Encoded(Strict):
    base64: Base64Bytes


class Repeated(Strict):
    repeat: str
    """`{n}` in it counts from 1."""
    times: int = Field(ge=0, le=MAX_BYTES // 16)


class Symlink(Strict):
    symlink: str = Field(min_length=1)


class Directory(Strict):
    dir: Yes


def _form(given: Any) -> str | None:
    keys = given.model_fields_set if isinstance(given, Strict) else given
    if isinstance(keys, dict | set):
        return next((f"<{key}>" for key in ("base64", "repeat", "symlink", "dir") if key in keys), None)
    return "<list>" if isinstance(given, list) else "<text>" if isinstance(given, str) else None


def _by_form(expected: str) -> Discriminator:
    return Discriminator(_form, custom_error_type="content", custom_error_message=f"Content must be {expected}")


def _is_small(given: Any) -> Any:
    pieces = given if isinstance(given, list) else [given]
    if sum(len(piece.repeat) * piece.times for piece in pieces if isinstance(piece, Repeated)) > MAX_BYTES:
        raise ValueError(f"its repeats come to more than {MAX_BYTES // 2**20} MiB")
    return given


_Piece = Annotated[str, Tag("<text>")] | Annotated[Encoded, Tag("<base64>")] | Annotated[Repeated, Tag("<repeat>")]
_Pieces = Annotated[list[Annotated[_Piece, _by_form("text, `base64` or `repeat`")]], Tag("<list>")]
Given = Annotated[
    _Piece | _Pieces | Annotated[Symlink, Tag("<symlink>")] | Annotated[Directory, Tag("<dir>")],
    _by_form('text (which may be ""), `base64`, `repeat`, a list of those, `symlink` or `dir`'),
    AfterValidator(_is_small),
]
_GIVEN: TypeAdapter[Given] = TypeAdapter(Given)


def content(path: str, given: Any) -> Content:
    return built(validated(_GIVEN, given, path))


def built(given: Given) -> Content:
    if isinstance(given, Symlink):
        return Link(given.symlink)
    if isinstance(given, Directory):
        return Folder()
    return b"".join(map(_bytes, given if isinstance(given, list) else [given]))


def _bytes(piece: str | Encoded | Repeated) -> bytes:
    if isinstance(piece, Encoded):
        return piece.base64
    if isinstance(piece, Repeated):
        piece = "".join(piece.repeat.replace("{n}", str(number + 1)) for number in range(piece.times))
    return piece.encode(errors="replace")
