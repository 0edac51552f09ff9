"""Limits on input, all well above real use. Input that passes a limit is refused."""

PAGE_BYTES = 20_000_000
PAGES = 20_000
REDIRECTS = 10
NESTING = 200  # the depth of tags within a post
PLAYERS = 500
BOLD_RUN = 100_000  # characters in one stretch of bold text
DAYS = 1_000
GAME_FILE_BYTES = 1_000_000
SAVED_BYTES = 100_000_000  # a page saved in one file with its pictures
PAGE_NESTING = 2_000  # the depth of tags in a whole page
PAGE_SECONDS = 120  # to download one page
RETRY_SECONDS = 120  # the longest pause that a forum can ask for
DRAFT_BYTES = 1_000_000  # a tally to check before posting
THREAD_LINES = 2_000_000  # in a thread's JSON Lines file
THREAD_BYTES = 1_000_000_000  # in that file, once it is unpacked
COOKIE_BYTES = 20_000_000
LAYOUT_CHARACTERS = 200_000  # in one post that a template writes
