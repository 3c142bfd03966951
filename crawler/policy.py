"""How fast to ask, and when to ask again."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from crawler.addresses import is_loopback

ATTEMPTS = 7
ATTEMPTS_TO_CONNECT = 2
FAILED_PAGES_IN_A_ROW = 5
LONGEST_WAIT = 600
_SHORTEST_PAUSE = 1.0
_LONGEST_BACK_OFF = 60


class SiteStopped(Exception):
    """Nothing more is to be asked of this site. The message, if any, says why."""


class PageFailed(Exception):
    """One page could not be had. The message says why."""


def pause(url: str, delay: float, crawl_delay: float = 0, latency: float = 0) -> float:
    """Seconds between requests. A slow site gets as long a rest as it took to answer."""
    if is_loopback(url) and not delay:
        return crawl_delay
    return max(delay, crawl_delay, latency, 0 if is_loopback(url) else _SHORTEST_PAUSE)


def back_off(attempt: int, usual_pause: float) -> float:
    return min(max(usual_pause, 0.02) * 2**attempt, _LONGEST_BACK_OFF)


def retry_after(header: str) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    with suppress(ValueError):
        return max(0, float(header))
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        waiting = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
        return max(0, waiting.total_seconds())
    return 0
