"""Values that the archive keeps as JSON in a column of text."""

from typing import TypeVar

import msgspec

from ....errors import StoreError, encode_notice

Stored = TypeVar("Stored")


def as_text(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=encode_notice).decode()


def from_text(text: str, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise StoreError(f"The archive's record of the game is damaged: {error}. Restore a backup.") from None
