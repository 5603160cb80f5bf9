"""Caches expire. Documents, cases, confirmations and the audit log never do."""

import os
import shutil
import time
from contextlib import suppress

from ...retrieval.settings import Settings

CACHE_DAYS = 90
_CACHES = ("ocr/*", "eval/*", "*.npy")


def expire_caches(settings: Settings) -> None:
    oldest = time.time() - CACHE_DAYS * 86400
    for pattern in _CACHES:
        for path in (settings.home / "cache").glob(pattern):
            with suppress(FileNotFoundError):  # another process was quicker
                if path.stat().st_mtime < oldest:
                    (shutil.rmtree if path.is_dir() else os.remove)(path)
