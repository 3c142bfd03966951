"""What each column of a table is: by its name where its values agree, else by its values alone."""

import re
from collections.abc import Mapping
from functools import partial

from db.batches import PLACE_SCHEMA, REVIEW_SCHEMA
from db.errors import GuestlensError
from etl.importing.names import Pattern, patterns, read_name, snake_case
from etl.importing.options import IGNORE
from etl.importing.places import WHEREABOUTS, is_the_places
from etl.importing.prose import (
    LONGEST_TITLE,
    USUAL_TITLE,
    addresses_guests,
    is_heading,
    is_named_text,
    is_wordy,
    is_writing,
    repeats,
)
from etl.importing.samples import (
    BODY,
    VALUE_TESTS,
    Column,
    has_spaces,
    is_bare_rating,
    is_counter,
    is_party,
    is_prose,
    is_rating,
    is_small_number,
    is_spelled_date,
    is_spelled_rating,
    numbers_rows,
)
from etl.importing.tables import Table

SUB_RATING, PLACE_SCORE = "rating_", "place_score_"
STORED = (
    *(name for name in PLACE_SCHEMA.names if name != "place_scores"),
    *(name for name in REVIEW_SCHEMA.names if name != "sub_ratings"),
)
FIELDS = (*STORED, "review_url", "checkout_date", "guest")
"""What a column can be taken for, beside `rating_<name>`, `place_score_<name>` and "ignore"."""
_CONTENT = ("review_date", "rating", *BODY)


def is_review_table(table: Table) -> bool:
    """Whether the table is in our own format, whose texts are stored as they are."""
    return "rating_scale" in map(str.lower, table.headers)


def is_field(name: str) -> bool:
    return name in FIELDS or bool(re.fullmatch(f"({SUB_RATING}|{PLACE_SCORE}).+", name))


def recognise(
    table: Table, corrections: Mapping[str, str], *, to_store: bool = True
) -> dict[str, Column]:
    """The column that each field is read from. `corrections` is keyed by header, in lower case."""
    choice = _Choice(table)
    for column in list(choice.free):
        if (field := corrections.get(column.header.lower())) == IGNORE:
            choice.free.remove(column)
        elif field:
            choice.take(field, column)
    corrected = set(choice.taken)
    if table.has_header:
        choice.by_own_names(all_of_them=is_review_table(table))
        choice.by_names()
        choice.category_scores()
    choice.by_values()
    if not is_review_table(table):
        if not corrected & {"text", "reply"}:
            choice.reconsider_reply()
        for field, reconsider in (
            ("text", choice.reconsider_text),
            ("title", choice.reconsider_title),
            ("helpful_votes", choice.reconsider_votes),
            ("review_id", partial(choice.reconsider_ids, to_store)),
        ):
            if field not in corrected:
                reconsider()
        for field in WHEREABOUTS:
            if field not in corrected and is_the_places(field, choice.taken) is False:
                del choice.taken[field]
    return choice.taken


def corrections_by_header(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    """Those of a user's corrections that name a column of this table, by header or by number."""
    headers = {str(number): header.lower() for number, header in enumerate(table.headers, 1)}
    headers |= {header.lower(): header.lower() for header in table.headers}
    for field in columns.values():
        if field != IGNORE and not is_field(field):
            raise GuestlensError(
                f'There is no field "{field}". Use one of: {", ".join(FIELDS)}, '
                f"{SUB_RATING}<name>, {PLACE_SCORE}<name>, {IGNORE}."
            )
    return {headers[key.lower()]: field for key, field in columns.items() if key.lower() in headers}


class _Choice:
    """The fields that have a column so far, and the columns that are still free."""

    def __init__(self, table: Table) -> None:
        self.columns = list(map(Column, table.headers, table.columns))
        self.free = list(self.columns)
        self.taken: dict[str, Column] = {}

    def take(self, field: str, column: Column | None) -> None:
        if column and field not in self.taken:
            self.taken[field] = column
            self.free.remove(column)

    def by_own_names(self, *, all_of_them: bool) -> None:
        """A plain word such as "stars" or "country" may mean something else in another's file."""
        headers = {column.header.lower() for column in self.columns}
        for column in list(self.free):
            field = column.header.lower()
            is_sure = (
                (field in STORED and "_" in field)
                or field == "text"
                or (field == "city" and "place_name" in headers)
            )
            if is_sure or (all_of_them and (field in STORED or _is_score(field, column))):
                self.take(field, column)

    def by_names(self) -> None:
        who = (c for c in self.free if c.name.means("author") and c.share(is_party) >= 0.9)
        self.take("trip_type", next(who, None))
        for field, some in patterns().items():
            if field in self.taken:
                continue
            candidates = [
                (_doubts(field, rank, column), index)
                for rank, pattern in enumerate(some)
                for index, column in enumerate(self.free)
                if column.name.fits(pattern) and self._agrees(field, pattern, column)
            ]
            if candidates:
                self.take(field, self.free[min(candidates)[-1]])
        # Dates that cannot be read are still the dates, so that the summary counts them.
        dated = patterns()["review_date"]
        named = (c for c in self.free if not c.name.unknown and any(map(c.name.fits, dated)))
        self.take("review_date", next(named, None))

    def category_scores(self) -> None:
        scored = [
            column
            for column in self.free
            if (column.name.means("aspect") or _has_rating_prefix(column))
            and not any(map(column.name.means, ("count", "id", "date", "scale")))
            and column.share(is_rating) >= 0.8
        ]
        for column in scored:
            # A lone "Rooms" is as likely a number of rooms.
            if column.name.means("rating") or len(scored) > 1:
                words = snake_case(re.sub(r"(?i).*(rating|score)s?/", "", column.header)).split("_")
                name = "_".join(word for word in words if not _is_about_scoring(word))
                prefix = PLACE_SCORE if column.name.means("place") else SUB_RATING
                if name:
                    self.take(prefix + name, column)

    def by_values(self) -> None:
        for field in ("place_url", "review_url"):
            test = VALUE_TESTS[field]
            self.take(field, next((c for c in self.free if c.share(test) >= 0.9), None))
        nameless = [c for c in self.free if all("none" in word for word in c.name.words)]
        # Where names are understood, a number under an unknown name is something else.
        is_understood = bool(self.taken.keys() & set(BODY))
        if not is_understood:
            prose = [c for c in self.free if is_writing(c) or (c in nameless and is_wordy(c))]
            prose.sort(key=Column.usual_length, reverse=True)
            self.take("text", next(iter(prose), None))
            titles = (c for c in prose[1:] if is_writing(c) and is_heading(c, prose[0]))
            self.take("title", next(titles, None))
        rating_test = is_spelled_rating if is_understood else is_bare_rating
        for field, test in (("review_date", is_spelled_date), ("rating", rating_test)):
            found = [
                column
                for column in nameless
                if column in self.free and column.share(test) >= 0.9 and not is_counter(column)
            ]
            self.take(field, found[0] if len(found) == 1 else None)

    def reconsider_reply(self) -> None:
        """A survey's "Response" is the guest's, and a "Hotel comment" may be the owner's."""
        reply, text = self.taken.get("reply"), self.taken.get("text")
        if text and not reply and text.name.means("place") and addresses_guests(text):
            self.taken["reply"] = self.taken.pop("text")
        elif self.taken.keys() & set(BODY):
            comments = (c for c in self.free if c.name.means("text") and addresses_guests(c))
            self.take("reply", next(comments, None))
        elif reply and reply.values and not addresses_guests(reply):
            words = reply.name.words
            if all("answer" in word or word & {"text", "none"} for word in words):
                self.taken["text"] = self.taken.pop("reply")

    def reconsider_text(self) -> None:
        """A short "Review" is the title of a longer comment. Beside liked and disliked halves, a
        text may be the two again, the title, or a memo.
        """
        text, halves = self.taken.get("text"), [self.taken.get(half) for half in BODY[1:]]
        if text and not any(halves):
            titles = (c for c in self.free if _is_short_review(c) and is_heading(c, text))
            self.take("title", next(titles, None))
        if text and any(half and half.values for half in halves):
            is_bare = not (text.name.means("text") or text.name.unknown or "title" in self.taken)
            is_plainly_text = text.name.means("review") or text.header.lower() == "text"
            if repeats(text, list(filter(None, halves))):
                del self.taken["text"]
            elif is_bare and text.usual_length() < LONGEST_TITLE:
                self.taken["title"] = self.taken.pop("text")
            elif not is_plainly_text and text.values and text.share(has_spaces) < 0.3:
                del self.taken["text"]

    def reconsider_title(self) -> None:
        """A title that never varies within a place with only an id is that place's name."""
        title, ids = self.taken.get("title"), self.taken.get("place_id")
        if not ids or "place_name" in self.taken:
            return
        # Beside a review's own title, a bare one needs no second row to bear it out.
        for bare in (c for c in self.free if title and c.header.lower() == "title"):
            if all(bare.head) and self._bears_out("=", bare):
                self.take("place_name", bare)
                return
        if not (title and all(title.head)):
            return
        # Booking gives every guest who wrote no title the word for the score.
        may_be_stock = title.name.means("review") or self.taken.keys() & {"liked", "disliked"}
        is_constant = len(set(zip(ids.head, title.head, strict=True))) == len(set(ids.head))
        is_repeated = is_constant and len(set(ids.head)) < len(ids.head)
        if self._bears_out("==", title) or (is_repeated and not may_be_stock):
            self.taken["place_name"] = self.taken.pop("title")

    def reconsider_votes(self) -> None:
        """Tripadvisor shows an author's helpful votes beside the author's contributions."""
        votes, total = self.taken.get("helpful_votes"), self.taken.get("author_review_count")
        if (
            votes
            and total
            and "author_helpful_votes" not in self.taken
            and not votes.name.means("review")
            and total.name.means("contributions")
            and abs(self.columns.index(votes) - self.columns.index(total)) == 1
        ):
            self.taken["author_helpful_votes"] = self.taken.pop("helpful_votes")

    def reconsider_ids(self, to_store: bool) -> None:
        """An id that different reviews share, even across files, would make them one."""
        for field in ("review_id", "place_id"):
            # A spreadsheet rounds a long id to 8.16E+08.
            column = self.taken.get(field)
            if column and column.share(re.compile(r"(?i)\d([.,]\d+)?e\+\d+").fullmatch):
                del self.taken[field]
        if column := self.taken.get("review_id"):
            keys = ("review_id", "place_id", "place_name")
            ids, reviews = self._count_distinct(keys), self._count_distinct((*keys, *_CONTENT))
            is_shared = 0 < 2 * ids <= reviews and (reviews > 4 or not column.name.means("review"))
            # A table with all its columns under our own names gives its ids as ids.
            is_ours = all(it.header.lower() == field for field, it in self.taken.items())
            if is_shared or (to_store and not is_ours and numbers_rows(column)):
                del self.taken["review_id"]

    def _count_distinct(self, fields: tuple[str, ...]) -> int:
        heads = [self.taken[field].head for field in fields if field in self.taken]
        return len({row for row in zip(*heads, strict=True) if row[0]})

    def _agrees(self, field: str, pattern: Pattern, column: Column) -> bool:
        if not column.values:
            return not column.name.unknown and not pattern.sign and field != "place_name"
        if field in VALUE_TESTS and column.share(VALUE_TESTS[field]) < 0.5:
            return False
        if column.name.unknown and not _may_have_unknown_words(field, column):
            return False
        if field == "review_id":
            return column.name.means("review") or not column.share(is_small_number)
        if field == "place_id" and column.share(is_small_number) == 1:
            return max(map(int, column.values)) > 9_999 or not self._names_places()
        return self._bears_out(pattern.sign, column)

    def _names_places(self) -> bool:
        return any(c.name.fits(one) for c in self.free for one in patterns()["place_name"][:3])

    def _bears_out(self, sign: str, column: Column) -> bool:
        if not sign:
            return True
        if sign == "+":
            # In doubt a bare "name" is the guest's, which must never be stored.
            has_author = any(c.name.fits(patterns()["guest"][2]) for c in self.free)
            names = [value for value in column.head if value and "anon" not in value.lower()]
            in_runs = 2 * sum(map(str.__eq__, names, names[1:])) >= max(len(names), 1)
            is_few = 0 < len(set(names)) <= len(names) / (2 if has_author else 10)
            return is_few or (in_runs and (has_author or len(names) >= 6))
        place = self.taken.get("place_id") or self.taken.get("place_name")
        keys = place.head if place else [None] * len(column.head)
        pairs = [(key, value) for key, value in zip(keys, column.head, strict=True) if value]
        places = len({key for key, _ in pairs})
        chances, changes = len(pairs) - places, len(set(pairs)) - places
        if sign == "~":
            return changes > 0 or (chances < 10 and (not place or chances > 0 or len(pairs) < 10))
        if sign == "==":
            return chances >= 4 and changes <= 0.02 * chances
        return changes <= 0.15 * chances or (place is not None and chances < 8)


def _doubts(field: str, rank: int, column: Column) -> tuple[float, ...]:
    """Sorts the columns that could be a field, the likeliest first."""
    order = _text_doubts(rank, column) if field == "text" else (rank,)
    # Of two that could be the rating, one that never varies is the place's.
    is_flat = field == "rating" and len(set(column.values)) == 1
    return not column.values, column.name.unknown, is_flat, *order, len(column.name.words)


def _text_doubts(rank: int, column: Column) -> tuple[float, ...]:
    """A "Review" comes before "Comments", which may be a memo, unless it is as short as a title."""
    is_owners = addresses_guests(column) or (
        column.name.means("place") and column.name.means("text")
    )
    is_review = column.name.means("author") or not column.name.means("text")
    is_full_review = is_review and column.usual_length() >= USUAL_TITLE
    return is_owners, min(rank, 1), not is_full_review, -column.usual_length()


def _is_short_review(column: Column) -> bool:
    is_review = is_named_text(column) and not (column.name.means("text") or column.name.unknown)
    return is_review and column.share(is_prose) >= 0.5 and column.usual_length() < USUAL_TITLE


def _may_have_unknown_words(field: str, column: Column) -> bool:
    """So that "Guest comments (optional)" is the text, and "review page" is nothing."""
    if field in ("reply", *BODY):
        return is_wordy(column)
    if field in ("rating", "review_date", "title"):
        return len(column.name.words) > column.name.unknown
    return field == "room_type"


def _is_score(field: str, column: Column) -> bool:
    return is_field(field) and field not in FIELDS and column.share(is_prose) < 0.5


def _has_rating_prefix(column: Column) -> bool:
    return bool(re.match(r"(?i)(sub.?)?ratings?[_/. ]|place_score_|.*ratingscores/", column.header))


def _is_about_scoring(word: str) -> bool:
    name = read_name(word)
    return not name.means("aspect") and any(
        map(name.means, ("rating", "place", "review", "author"))
    )
