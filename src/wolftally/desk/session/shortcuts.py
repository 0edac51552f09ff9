"""An entry for the desk among the computer's programs, so that no terminal is needed to start it."""

import plistlib
import shlex
import sys
from pathlib import Path

from ...data.storage.files import write_whole

_NAME = "wolftally desk"
_MODULE = "wolftally.desk"


def shortcut_files(home: Path, system: str = sys.platform, python: str = sys.executable) -> dict[Path, bytes]:
    """Return the path and content of each file of the shortcut on that system. The first file is run."""
    if system == "win32":
        menu = home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        windowless = python.lower().removesuffix(".exe").removesuffix("w").replace("%", "%%") + "w.exe"
        # chcp switches to UTF-8, so that the next line can hold a path with accents.
        lines = f'@chcp 65001 >nul\r\n@start "" "{windowless}" -m {_MODULE}\r\n'
        return {menu / f"{_NAME}.cmd": lines.encode()}
    if system == "darwin":
        app = home / "Applications" / f"{_NAME}.app" / "Contents"
        about: dict[str, object] = {
            "CFBundleName": _NAME,
            "CFBundleExecutable": "desk",
            "CFBundlePackageType": "APPL",
        }
        # Without this, macOS starts an app that is only a script under Rosetta.
        about["LSArchitecturePriority"] = ["arm64", "x86_64"]
        return {
            app / "MacOS" / "desk": f"#!/bin/sh\n{shlex.quote(python)} -m {_MODULE} &\n".encode(),
            app / "Info.plist": plistlib.dumps(about),
        }
    # A desktop entry is unescaped twice: as a value, and then as a command.
    quoted = python.translate({ord(mark): f"\\{mark}" for mark in '"`$\\'}).replace("\\", "\\\\")
    entry = (
        f"[Desktop Entry]\nType=Application\nName={_NAME}\nComment=Run a forum game of Werewolf or Mafia\n"
        f'Exec="{quoted.replace("%", "%%")}" -m {_MODULE}\nIcon=applications-games\nCategories=Game;\n'
    )
    return {home / ".local/share/applications/wolftally-desk.desktop": entry.encode()}


def has_shortcut(home: Path) -> bool:
    return all(path.is_file() and path.read_bytes() == data for path, data in shortcut_files(home).items())


def add_shortcut(home: Path) -> None:
    for path, data in shortcut_files(home).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)
        path.chmod(0o755)
