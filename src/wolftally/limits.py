"""Limits on input, all well above real use. Past one, the input is refused."""

PAGE_BYTES = 20_000_000
PAGES = 20_000
REDIRECTS = 10
NESTING = 200
PLAYERS = 500
BOLD_RUN = 100_000
DAYS = 1_000
GAME_FILE_BYTES = 1_000_000
SAVED_BYTES = 100_000_000  # a page saved in one file with its pictures
PAGE_NESTING = 2_000
PAGE_SECONDS = 120
RETRY_SECONDS = 120  # the longest pause that a forum can ask for
DRAFT_BYTES = 1_000_000  # a tally to check before posting
THREAD_LINES = 2_000_000  # in JSON Lines
THREAD_BYTES = 1_000_000_000  # the same, unpacked
COOKIE_BYTES = 20_000_000
