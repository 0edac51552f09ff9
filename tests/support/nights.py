"""Games for tests of the night, in a few words each."""

import json
import shlex

from support.plays import replay


def _table(order):
    by, use, *rest = shlex.split(order)
    pairs = [("by", by), ("use", use), *(word.split("=") if "=" in word else ("on", word) for word in rest)]
    return "{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in pairs) + " }"


def tables(orders):
    """Orders as "by use [on] [key=value]...", split by commas."""
    return f"[{', '.join(_table(order) for order in orders.split(',') if order.strip())}]"


def game(rules, roles, *nights, days=None, votes=None, toml="", last=None):
    """`roles` is as "Ada werewolf, Bram seer blessed", and `nights` holds the orders from night 0 on.

    `days` has each day's orders and `votes` its posts. Nobody is autolynched.
    """
    last = len(nights) - 1 if last is None else last
    lines = [toml, "house.autolynch_at = 0", "house.penalty_at = 0"]
    hands = [shlex.split(held) for held in roles.split(",") if held.strip()]
    lines += [f"roles.{player} = {held}" for player, *held in hands]
    lines += [f"night.{number}.orders = {tables(orders)}" for number, orders in enumerate(nights)]
    lines += [f"day.{number}.orders = {tables(orders)}" for number, orders in (days or {}).items()]
    script = "\n".join(f"day {n}\n{(votes or {}).get(n, '')}\nnight {n}" for n in range(1, last + 1))
    return replay(script, rules, "\n".join(lines))


def night(rules, roles, *nights, **more):
    """The last of `nights`, resolved."""
    return game(rules, roles, *nights, **more).night(len(nights) - 1)[0]


def morning(rules, roles, *nights, **more):
    """The GM's tally of the day after `nights`."""
    return game(rules, roles, *nights, last=len(nights), **more).tally(gm=True)


def refused(result):
    return [flag.player for flag in result.flags if flag.kind == "order-refused"]


def told(result, player):
    return next((message.text for message in result.messages if message.to == player), "")


def log(result):
    return "\n".join(line for step in result.log for line in step.lines)
