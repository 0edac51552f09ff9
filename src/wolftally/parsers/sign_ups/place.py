"""A person's place in the game after each of their posts in a sign-up thread, and whether that is sure."""

from msgspec import Struct
from msgspec.structs import replace

from .chances import Chances
from .forms import SignUpStance

_SURE = 0.93  # the least chance that a post is read rightly at which the GM is not asked


class Place(Struct, frozen=True):
    stance: SignUpStance | None = None  # None if the person has only chatted
    is_sure: bool = True  # whether they play or not; "out" may yet be "sub"
    own_word: SignUpStance | None = None  # the stance that the person last took, whatever a list says

    def after(self, post: Chances) -> "Place":
        """Return the place once the post is taken in. Chat can add a doubt, but never moves the place."""
        joins, chat, sub = post.get("in", 0), post.get("chat", 0), post.get("sub", 0)
        leaves = post.get("out", 0) + post.get("watch", 0) + sub
        stance, own_word = self.stance, self.own_word
        if joins > chat + leaves:
            stance = own_word = "in"
        elif leaves > chat + joins:
            stance = own_word = "sub" if sub > leaves / 2 else "out"
        plays = stance == "in"
        chat_agrees = self.is_sure and plays == (self.stance == "in")
        return Place(stance, (joins if plays else leaves) + chat * chat_agrees >= _SURE, own_word)

    def listed(self) -> "Place":
        """Return the place of someone in a GM's list of players. If they said no, the list may be stale."""
        return Place("in", self.own_word in (None, "in"), self.own_word)

    def doubted(self, *, if_playing: bool) -> "Place":
        """Return the place after a hint that a player is out, or that someone who doesn't play is in."""
        return replace(self, is_sure=False) if (self.stance == "in") == if_playing else self


def may_move_a_place(post: Chances) -> bool:
    """Whether the post may be more than chat."""
    return post.get("chat", 0) < _SURE
