"""The most that a reader takes on. Past a limit, a file is refused at once."""

MEGABYTE = 1_000_000

# One document: a file, or one row of a table. Tables are streamed, so they may be of any size.
LARGEST_DOCUMENT = 200 * MEGABYTE
# The text that is read from it. A review takes about 50 bytes of memory for each character.
LONGEST_TEXT = 25_000_000
MOST_LINES = 2_000_000
LARGEST_UNPACKED = 500 * MEGABYTE
# One scanned page. A3 at 600 dpi has 70 million.
MOST_PIXELS = 100_000_000
# Folders in folders, or lists and objects in metadata.
DEEPEST_NESTING = 64
# Pages that never close their tags nest far deeper than any folder.
DEEPEST_HTML = 400
DEEPEST_XML = 256  # set by libxml2
# Word files within Word files, or emails attached to emails. A deeper one is named as unread.
DEEPEST_EMBEDDING = 4
