"""Scrapy's settings, for `scrapy crawl`, Scrapyd and Guestlens's own crawls alike."""

import os
import sys
from importlib.metadata import version

import certifi

BOT_NAME = "guestlens"
SPIDER_MODULES = ["crawler.spiders"]
LOG_LEVEL = "INFO"

USER_AGENT = f"Guestlens/{version('guestlens')} (an automated collector of reviews)"
ROBOTSTXT_OBEY = True
DOWNLOADER_MIDDLEWARES = {
    "crawler.middlewares.SiteGuard": 40,
    "crawler.middlewares.Politeness": 550,
    # Scrapy's own retries come at once, whatever the site asks for.
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
}
CONCURRENT_REQUESTS_PER_DOMAIN = 4
METAREFRESH_ENABLED = False
REDIRECT_MAX_TIMES = 5

DOWNLOAD_VERIFY_CERTIFICATES = True
# Only on Linux does OpenSSL know where the system keeps the authorities that it trusts.
if sys.platform != "linux":
    os.environ.setdefault("SSL_CERT_FILE", certifi.where())
DOWNLOAD_MAXSIZE = 32 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
# Each of these opens a local port on which code can be run.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# Even switched off, this one would take a tenth of the start-up to import.
EXTENSIONS = {"scrapy.extensions.remote_control.RemoteControl": None}
