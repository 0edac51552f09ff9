"""Finds the system's Chromium. Run as a script, it installs one where apt-get can without a password."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

LACKING = "The browser tests need Chromium or Chrome on PATH, or its path as CHROMIUM."
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
)


def find_chromium():
    found = (*map(shutil.which, _NAMES), *(place for place in _PLACES if Path(place).exists()))
    return os.environ.get("CHROMIUM") or next(filter(None, found), None)


def install():
    if shutil.which("apt-get") and (os.geteuid() == 0 or shutil.which("sudo")):
        apt = [*([] if os.geteuid() == 0 else ["sudo", "-n"]), "apt-get", "-qq"]
        for step in (["update"], ["install", "-y", "chromium"]):
            subprocess.run([*apt, *step], stdout=subprocess.DEVNULL, check=False)


if __name__ == "__main__" and not find_chromium():
    install()
    if not find_chromium():
        sys.exit(LACKING)
