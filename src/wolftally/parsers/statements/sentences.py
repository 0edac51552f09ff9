"""A line with its players' names marked, so that a pattern can ask for a name."""

import re

from ..tallies.listing import Directory

# Each known name is replaced by its place in a list, between two marks that no post holds.
WHO = "\0(\\d+)\0"
ANYONE = "\0\\d+\0"


def marked(line: str, directory: Directory) -> tuple[str, list[str]]:
    """The line, with a space between any two of its words and marks, and the names in it."""
    pieces, names = list[str](), list[str]()
    for part in directory.split(re.sub(r"\((?=rep|sub)", " ", line.replace("\0", ""), flags=re.I)):
        # In "Old Tom (Pike)", the brackets hold the account of the player who plays Old Tom.
        behind = part.kind == "aside" and not (pieces and pieces[-1].startswith("\0"))
        name = directory.whole(part.text[1:-1]) if behind else part.kind == "name" and part.text
        if name:
            pieces.append(f"\0{len(names)}\0")
            names.append(name)
        else:
            pieces.append(part.text)
    return " ".join(pieces).replace(" .", "."), names


def unmarked(text: str, names: list[str]) -> str:
    plain = re.sub(WHO, lambda place: names[int(place[1])], text)
    return re.sub(r" (?=[,!:;])", "", plain).strip()
