"""Opens the desk on a throwaway copy of Harrowmere, as it stood at the end of day 2.

usage: python examples/desk.py [OPTIONS OF wolftally desk]
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from lxml import html

from wolftally.cli import main

PAGES = Path(__file__).parent / "harrowmere" / "pages"
POSTS_ON_PAGE_2 = 14
GAME = """\
thread = "pages"
rules = "akallabeth"
gm = ["Lamplighter"]
players = [
    "Bramblefoot", "Captain Quince", "Dunlin", "EmberFox42", "Hollyhock",
    "Old Mother Rye", "Pike", "SaltMarshHare", "Wicket", "Yarrow",
]
seed = "three herons and a kettle"

[roles]
EmberFox42 = ["seer"]
Hollyhock = ["villager", "alderman"]
"Old Mother Rye" = ["guardian-angel"]
Pike = ["werewolf"]
Yarrow = ["werewolf"]

[night.1]
orders = [{ by = "Pike", use = "hunt", on = "Bramblefoot" }]

[day.2]
orders = [{ by = "Hollyhock", use = "alderman" }]
"""


def set_up(folder: Path) -> Path:
    """Returns the game file."""
    pages = folder / "harrowmere" / "pages"
    pages.mkdir(parents=True)
    for number in (1, 2):
        page = html.parse(PAGES / f"page-{number}.html")
        later = page.xpath("//li[a='3'] | //a[.='Next' and contains(@href, 'page-3')]")
        later += page.xpath("//article[@data-author]")[POSTS_ON_PAGE_2:] if number == 2 else []
        for part in later:
            part.drop_tree()
        page.write(pages / f"page-{number}.html", encoding="utf-8", method="html")
    game = pages.with_name("game.toml")
    game.write_text(GAME, "utf-8")
    return game


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WOLFTALLY_HOME"] = home
        game = set_up(Path(home))
        later = shutil.copytree(PAGES, Path(home) / "later pages", copy_function=shutil.copyfile)
        print(f"To see the game go on, drop pages 2 and 3 on the desk from {later}", file=sys.stderr)
        main(["desk", str(game), *sys.argv[1:]], "wolftally")
