"""Every engine. A page belongs to the first that finds posts on it."""

from . import (
    discourse,
    invision,
    mybb,
    nodebb,
    phpbb3,
    smf,
    vbulletin3,
    vbulletin4,
    vbulletin5,
    xenforo1,
    xenforo2,
)

ENGINES = {
    engine.name: engine
    for engine in (
        xenforo2.ENGINE,
        xenforo1.ENGINE,
        invision.ENGINE,
        nodebb.ENGINE,
        vbulletin5.ENGINE,
        vbulletin4.ENGINE,
        vbulletin3.ENGINE,
        mybb.ENGINE,
        phpbb3.ENGINE,
        smf.ENGINE,
        discourse.ENGINE,
    )
}
