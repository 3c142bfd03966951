"""Where a crawl starts, and where it may go."""

import ipaddress
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from db.errors import GuestlensError

# Each of Tripadvisor's domains lists the reviews in its own language.
TRIPADVISOR_HOSTS = {
    "en": "www.tripadvisor.com",
    "it": "www.tripadvisor.it",
    "el": "www.tripadvisor.com.gr",
    "fr": "www.tripadvisor.fr",
    "de": "www.tripadvisor.de",
    "es": "www.tripadvisor.es",
    "pt": "www.tripadvisor.pt",
    "nl": "www.tripadvisor.nl",
    "tr": "www.tripadvisor.com.tr",
    "ru": "www.tripadvisor.ru",
    "sv": "www.tripadvisor.se",
    "da": "www.tripadvisor.dk",
    "no": "no.tripadvisor.com",
    "pl": "pl.tripadvisor.com",
    "ja": "www.tripadvisor.jp",
    "ko": "www.tripadvisor.co.kr",
    "iw": "www.tripadvisor.co.il",
    "zhTW": "www.tripadvisor.com.tw",
}
_SITE_DOMAINS = {
    "Booking.com": ("booking.com",),
    "Booking.com's file server": ("bstatic.com",),
    "Tripadvisor": (
        *(host.partition(".")[2] for host in TRIPADVISOR_HOSTS.values()),
        *(f"tripadvisor.{end}" for end in ("co.uk", "ie", "ca", "com.au", "co.nz", "in", "ch")),
        *(f"tripadvisor.{end}" for end in ("at", "be", "com.br", "com.mx", "com.ar", "co.za")),
    ),
}


@lru_cache(64)
def site_of(url: str) -> str:
    """The name of the site that an address belongs to."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    for name, domains in _SITE_DOMAINS.items():
        if not parts.port and f".{host}".endswith(tuple(f".{domain}" for domain in domains)):
            return name
    return host.removeprefix("www.") + (f":{parts.port}" if parts.port else "")


def reachable_sites(start_urls: Iterable[str]) -> set[str]:
    """The sites that a crawl from these addresses may ask."""
    sites = set(map(site_of, start_urls))
    return sites | {"Booking.com's file server"} if "Booking.com" in sites else sites


@lru_cache(64)
def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def without_local_port(url: str) -> str:
    """The demo sites take a new port every time, and are still the same sites."""
    return re.sub(r":\d+(?=/|$)", "", url, count=1) if is_loopback(url) else url


def other_languages(url: str, counts: Iterable[str], wanted: tuple[str, ...]) -> list[str]:
    """The Tripadvisor page at `url`, on the domain of each wanted language that has reviews."""
    parts = urlsplit(url)
    hosts = [
        TRIPADVISOR_HOSTS.get(language)
        for language in counts
        if site_of(url) == "Tripadvisor" and (not wanted or language[:2] in wanted)
    ]
    return [parts._replace(netloc=host).geturl() for host in hosts if host and host != parts.netloc]


def start_urls(targets: Iterable[str], booking_address: str) -> list[str]:
    """Addresses for what the user gave: addresses, files that list them, and destinations."""
    urls = []
    for target in filter(None, (str(target).strip() for target in targets)):
        if "://" not in target and len(target) < 250 and Path(target).is_file():
            urls += [_address(line) for line in _lines(Path(target))]
        elif re.fullmatch(r"[^\W\d_](?:[\w\s,'’()-]|\.\s)*", target):
            urls.append(f"{booking_address}/searchresults.html?{urlencode({'ss': target})}")
        else:
            urls += map(_address, re.split(r"\s+|,(?=https?://)", target))
    return list(dict.fromkeys(urls))


def _lines(path: Path) -> list[str]:
    from crawler.pages.document import decoded

    lines = (line.strip().strip('",;') for line in decoded(path.read_bytes()).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _address(text: str) -> str:
    url = f"https://{text}" if re.match(r"[\w-]+(\.[\w-]+)+/", text) else text
    try:
        if urlsplit(url).scheme in ("http", "https") and site_of(url):
            return url
    except ValueError:
        pass
    raise GuestlensError(
        f"{text[:100]} is not a web address, a file of addresses or a destination. "
        "Copy the address of a place or a listing from your browser."
    )
