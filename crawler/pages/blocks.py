"""Recognising a site's refusal."""

import re

# Ordinary pages name the same vendors and scripts, but are far longer than a challenge page.
LONGEST_CHALLENGE = 12_000
_CHALLENGE = re.compile(
    r"""id=["']challenge-container|AwsWafIntegration|/__challenge_|captcha-delivery\.com"""
    r"""|var dd\s*=\s*\{|id=["']cmsg["']|window\._cf_chl_opt|id=["']px-captcha"""
)
_REFUSED_LIST = re.compile(r'"__typename":\s*"ReviewsFrontendError"')


def block_reason(text: str, status: int = 200, flagged: bool = False) -> str | None:
    """How the site refused, or None if it did not. `flagged` is a firewall's own header."""
    short = text if len(text) < LONGEST_CHALLENGE and "ld+json" not in text else ""
    if short.lstrip().startswith(("{", "[")):
        if _REFUSED_LIST.search(short):
            return "refused to give its review list"
        challenged = '"url"' in short[:10] and "captcha-delivery.com" in short
    else:
        challenged = _CHALLENGE.search(short) is not None
    if challenged or status == 202 or flagged:
        return "answered with a check for robots"
    return f"refused access (HTTP {status})" if status in (401, 403) else None
