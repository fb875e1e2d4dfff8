"""The errors that callers may catch.

FinTraceError            the work failed (exit code 1)
├── InputError           a file, name, date or option cannot be used (exit code 2)
│   └── NotFoundError    no such graph, run or file
└── StoreError           stored data cannot be read or written
"""


class FinTraceError(Exception):
    """The work failed. The message names the cause and the next step."""


class InputError(FinTraceError):
    """Something the caller gave cannot be used."""


class NotFoundError(InputError):
    """The caller named something that does not exist."""


class StoreError(FinTraceError):
    """Stored data cannot be read or written."""
