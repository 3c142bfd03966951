"""An HTML page, and picking text from it."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, TypeAlias
from urllib.parse import urldefrag, urljoin

from lxml import etree
from parsel.csstranslator import css2xpath
from w3lib.encoding import html_to_unicode

from crawler.pages.values import loaded

Element: TypeAlias = etree._Element

_NOT_PROSE = {"script", "style", "button", "svg"}
_LINE_STARTS = {"br", "p", "div", "li"}


def decoded(body: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(content_type, body)[1]


@cache
def compiled(selector: str) -> etree.XPath:
    """XPath if it starts like a path, and otherwise CSS, which may end in ::attr(name)."""
    is_path = selector.startswith(("/", "./", "("))
    return etree.XPath(selector if is_path else css2xpath(selector), smart_strings=False)


def select(root: Element, selector: str) -> list[Any]:
    return compiled(selector)(root)


def text_of(node: Element | str, skipped: Collection[Element] = ()) -> str:
    """The text as a reader sees it, with its line breaks and without buttons' labels."""
    text = node if isinstance(node, str) else _prose(node, skipped)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _prose(element: Element, skipped: Collection[Element]) -> str:
    parts = [element.text or ""]
    for child in element:
        if isinstance(child.tag, str) and child.tag not in _NOT_PROSE and child not in skipped:
            parts += ["\n" if child.tag in _LINE_STARTS else "", _prose(child, skipped)]
        parts.append(child.tail or "")
    return "".join(parts)


def first_text(root: Element, selector: str) -> str | None:
    texts = (" ".join(text_of(node).split()) for node in select(root, selector))
    return next(filter(None, texts), None)


class Document:
    """`address` is where the page was loaded from, if that is known."""

    def __init__(self, text: str, address: str | None = None) -> None:
        self.text = text
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
        root = etree.fromstring(text.encode("utf-8", "replace"), parser)
        self.root: Element = etree.Element("html") if root is None else root
        self.language: str = self.root.get("lang") or "en"
        self.canonical = self._canonical()
        saved_from = re.search(r"<!-- saved from url=\(\d+\)(\S+)", text[:1000])
        self.url = address or self.canonical or (saved_from[1] if saved_from else "")

    @cached_property
    def scripts(self) -> list[Element]:
        return list(self.root.iter("script"))

    @cached_property
    def linked_data(self) -> list[Any]:
        return [loaded(s.text) for s in self.scripts if s.get("type") == "application/ld+json"]

    def link(self, href: str | None) -> str | None:
        with suppress(ValueError):
            return urldefrag(urljoin(self.url, href.strip())).url if href else None
        return None

    def own_link(self, href: str | None) -> str | None:
        """The link's path on this page's own host, whichever of a site's domains it names."""
        return self.link(href and re.sub(r"^(https?:)?//[^/]*", "", href))

    def _canonical(self) -> str | None:
        for element in self.root.iter("link", "meta"):
            if element.get("rel") == "canonical" or element.get("property") == "og:url":
                url = element.get("href") or element.get("content") or ""
                if url.startswith("http"):
                    return url.replace(";", "&")
        return None
