import pytest

from support.browsers import browser, gm  # noqa: F401
from support.desks import desk, example, harrowmere, home, server  # noqa: F401


@pytest.fixture(autouse=True)
def never_the_real_home(home, monkeypatch):  # noqa: F811
    monkeypatch.setenv("WOLFTALLY_HOME", str(home))
