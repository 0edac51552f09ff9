"""A game whose first night can be changed after the fact."""

from support.nights import tables
from support.plays import write_game
from wolftally import api

DAY_1 = "day 1; Ada Bram Cleo Dov Esme Finn Gus -> Gus; night 1"
DAY_2 = f"{DAY_1}; day 2; Ada -> Dov"
GAME = f"""roles.Ada = ["werewolf"]
roles.Bram = ["seer"]
house.deadline = "none"
[night.1]
orders = {tables("Ada hunt Esme, Bram seer-scan Cleo")}
"""


def write_wolves(folder, script, toml=GAME):
    return write_game(folder, script, "werewolf-lite", toml)


def out(file):
    """Which of the two players that the wolves choose between is out of the game."""
    return {"Esme", "Finn"} - set(api.count(file).living)
