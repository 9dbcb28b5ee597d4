"""Users' names as the names of files."""

import re
from urllib.parse import quote, unquote


def escaped(name: str) -> str:
    """Whatever a name holds, it stays one file inside the folder."""
    return re.sub(r'[\x00-\x1f\\/:*?"<>|%]|^\.', lambda odd: "%2E" if odd[0] == "." else quote(odd[0], safe=""), name)


def unescaped(stem: str) -> str:
    """The name that a file was called after. One such as `50%data` was never escaped."""
    return name if escaped(name := unquote(stem)) == stem else stem
