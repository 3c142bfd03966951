"""What counts as a token, and the cleaning of each: steps 1 to 3 of Romano et al. (2023).

Links, addresses, mentions, hashtags and acronyms are dropped, emoticons become emoji, and emoji
become their names. Stop words and stems, steps 4 and 5, are properties of the vocabulary.
"""

import re
import unicodedata
from enum import IntEnum

import emoji
import regex


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    EMOJI = 2
    PAUSE = 3
    """Punctuation within a sentence."""
    FULL_STOP = 4
    """Punctuation that ends a sentence, or a line break."""


_EMOTICONS = {
    "🙂": ":) :-) =) :] :-] (: (-: :o) ^^ ^_^",
    "😃": ":D :-D =D xD XD",
    "😉": ";) ;-) ;D",
    "😛": ":P :-P :p :-p",
    "❤": "<3",
    "🙁": ":( :-( =( :[ :-[ ;( :o(",
    "😢": ":'( :'-(",
    "😕": ":/ :-/ :\\ :-\\ :S :-S :| :-| -_-",
    "😮": ":O :-O",
}
_EMOJI_OF = {face: symbol for symbol, faces in _EMOTICONS.items() for face in faces.split()}
_ACRONYMS = frozenset({"rt", "lol", "btw", "fyi", "imo", "imho", "omg", "tbh", "ps", "etc", "ecc"})
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"

_DROPPED = r"""
    (?i:https?://|www\.)\S+
  | (?<![\w.+-])[\w.+-]{1,64}+@[\w.-]+
  | (?<![\w.-])(?>[\w-]{1,63}\.){1,4}(?:(?:com|org|net)\b(?:/\S*)?|[a-z]{2,3}/\S+)
  | (?<!\w)[@\#]\p{L}\w*
  | (?<![\w.])(?:\p{L}\.){2,}(?:\p{L}\b)?
"""
_FACES = "|".join(regex.escape(face) for face in sorted(_EMOJI_OF, key=len, reverse=True))
_IS_DROPPED = regex.compile(_DROPPED, regex.VERBOSE)

TOKEN = regex.compile(
    rf"""(
        [a-zA-Z]++(?=[,.!?]*+[ ])  # The usual case, first for speed.
      | {_DROPPED}
      | (?:{_FACES})(?![\w/])
      | [{_UNSPACED}]{{1,2}}
      | \p{{L}}[^\W\d_{_UNSPACED}]*
      | \d+(?:[.,:]\d+)*
      | \p{{Extended_Pictographic}}
      | [.!?…。！？\u037e]+ | [\n\r]+
      | [,;:()•·，、€$£] | (?<![\w])[-–—]+(?!\w)
    )""",
    regex.VERBOSE,
)
"""Finds the tokens of space-separated chunks of text. The last chunk ends in a space too."""

CUT_MARK = r"(\.\.\.|…)\s*More\s*$"
_DRAWN_OUT = re.compile(r"(.)\1\1+")


def clean(token: str) -> tuple[str, Kind] | None:
    """A token's plain form and its kind, or None if it is dropped."""
    token = _EMOJI_OF.get(token, token)
    if token.isalpha():
        return _word(token)
    if _IS_DROPPED.fullmatch(token):
        return None
    if emoji.is_emoji(token):
        return emoji.demojize(token), Kind.EMOJI
    first = token[0]
    if first.isdigit():
        return token, Kind.NUMBER
    if first in "\r\n":
        return "\n", Kind.FULL_STOP
    if first in ".!?…。！？\u037e":
        return _sentence_end(token), Kind.FULL_STOP
    if first in ",;:()•·，、-–—":
        return first, Kind.PAUSE
    return _word(token)


def _word(token: str) -> tuple[str, Kind] | None:
    word = unicodedata.normalize("NFC", token.lower())
    if word in _ACRONYMS:
        return None
    return _DRAWN_OUT.sub(lambda run: run[0][:2], word), Kind.WORD


def _sentence_end(marks: str) -> str:
    """One of . ! ? and their repeated forms ... !! ??"""
    for spellings, mark in (("?？\u037e", "?"), ("!！", "!")):
        if any(spelling in marks for spelling in spellings):
            return mark * min(len(marks), 2)
    return "." if marks in (".", "。") else "..."
