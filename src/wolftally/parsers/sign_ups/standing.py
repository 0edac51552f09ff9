"""Where someone stands after each of their posts in a sign-up thread, and whether that is sure."""

from msgspec import Struct

from .chances import Chances
from .forms import SignUpStance

_SURE = 0.93  # the least chance of playing, or of not playing, at which the GM is not asked


class Standing(Struct, frozen=True):
    """The chances that someone is in, is out, would substitute, or has taken no stance.

    What they lack of adding up to 1 is the chance that the person has left it open.
    """

    plays: float = 0
    out: float = 0
    sub: float = 0
    silent: float = 1

    def after(self, post: Chances) -> "Standing":
        kept = post.get("chat", 0)
        return Standing(
            plays=post.get("in", 0) + kept * self.plays,
            out=post.get("out", 0) + post.get("watch", 0) + kept * self.out,
            sub=post.get("sub", 0) + kept * self.sub,
            silent=kept * self.silent,
        )

    @property
    def stance(self) -> SignUpStance | None:
        if self.plays > self._does_not_play:
            return "in"
        if self.silent >= self.out + self.sub:
            return None
        return "sub" if self.sub > self.out else "out"

    @property
    def is_sure(self) -> bool:
        return max(self.plays, self._does_not_play) >= _SURE

    @property
    def _does_not_play(self) -> float:
        return self.out + self.sub + self.silent
