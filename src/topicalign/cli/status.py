"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    BAD_INPUT = 1
    WRONG_USAGE = 2
    TOPIC_MISSING = 3
    CHANGED = 3
    FILES_SKIPPED = 4
    INTERRUPTED = 130  # as a shell reports SIGINT
    PIPE_CLOSED = 141  # and SIGPIPE
