"""Who runs with which pack."""

from collections.abc import Iterable

from ...state import State

_UNNAMED = ""


class Packs:
    """Wolves whom [packs] doesn't list are one pack."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._packs = {seat: pack for pack, members in state.game.packs.items() for seat in members}

    def of(self, wolf: str) -> str:
        return self._packs.get(wolf, _UNNAMED)

    def attached(self, cultist: str) -> str | None:
        return self._packs.get(cultist)

    def join(self, seat: str, pack: str = _UNNAMED) -> None:
        self._packs[seat] = pack

    def wolves(self, pack: str, presumed: Iterable[str] = ()) -> set[str]:
        """The living ones. Without [roles], those `presumed` to be wolves are all that are known."""
        state = self._state
        known = (
            (seat for seat in state.alive if state.has(seat, "werewolf")) if state.knows_roles else presumed
        )
        return {seat for seat in known if seat in state.alive and self.of(seat) == pack}

    def living(self) -> set[str]:
        return {self.of(seat) for seat in self._state.alive if self._state.has(seat, "werewolf")}
