"""The folders that the desk uses on this computer."""

import os
from pathlib import Path

import platformdirs
from msgspec import Struct
from msgspec.structs import replace


class DeskFolders(Struct, frozen=True):
    home: Path
    games: Path  # each new game gets a folder here
    memory: Path  # holds the list of recent games, and each game's changes
    watchable: dict[str, Path]  # where a browser may save pages, by name; the first is watched by default

    @classmethod
    def under(cls, home: Path) -> "DeskFolders":
        """Return folders that all lie within `home`."""
        return cls(home, home / "games", home / "memory", {"Downloads": home / "Downloads"})

    def watching(self, folder: Path) -> "DeskFolders":
        """Return these folders, with `folder` as the default place to watch for saved pages."""
        return replace(self, watchable={str(folder.resolve()): folder.resolve()} | self.watchable)


def usual_folders() -> DeskFolders:
    if home := os.environ.get("WOLFTALLY_HOME"):
        return DeskFolders.under(Path(home).resolve())
    documents = platformdirs.user_documents_path()
    return DeskFolders(
        Path.home(),
        documents / "wolftally games",
        platformdirs.user_data_path("wolftally", appauthor=False),
        {
            "Downloads": platformdirs.user_downloads_path(),
            "Desktop": platformdirs.user_desktop_path(),
            "Documents": documents,
        },
    )
