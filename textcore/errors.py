"""The one exception that commands turn into a single line and a non-zero exit."""


class CoreflinkError(Exception):
    """A fault that the user can mend. The message is one line and names the cause."""
