"""Files that appear whole or not at all."""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

UNFINISHED = ".part"
# Windows cannot replace a file while a reader or a virus scanner has it open.
_PAUSES = (0.02, 0.1, 0.4) if os.name == "nt" else ()


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block ends well."""
    unfinished = path.with_name(f"{path.name[:100]}.{uuid.uuid4().hex[:8]}{UNFINISHED}")
    try:
        yield unfinished
        for pause in _PAUSES:
            with suppress(PermissionError):
                unfinished.replace(path)
                return
            time.sleep(pause)
        unfinished.replace(path)
    finally:
        with suppress(OSError):
            unfinished.unlink()
