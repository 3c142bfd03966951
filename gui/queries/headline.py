"""The headline figures in words, for the tiles and the reports."""

from dataclasses import dataclass

from gui.queries.scope import Row, Scope
from gui.queries.shares import Change
from gui.queries.summary import Summary
from gui.wording import TOO_FEW, count_of, percent


@dataclass(frozen=True)
class Figure:
    """Without a `value`, the `remark` says why."""

    name: str
    value: str | None
    remark: str
    change: Change | None = None


def headline(summary: Summary) -> dict[str, Figure]:
    def figure(name: str, value: str | None, remark: str, change: Change | None) -> Figure:
        if value is None:
            return Figure(name, None, remark)
        return Figure(name, value, summary.comparison.short if change else remark, change)

    share, rating, answered = summary.share, summary.rating, summary.answered
    unknown = "not analysed yet" if summary.unread else TOO_FEW
    return {
        "positive": figure(
            "Positive reviews",
            None if share.value is None else str(share),
            unknown if share.value is None else f"of {share.count:,} with an opinion",
            summary.share_change,
        ),
        "rating": figure(
            "Guest rating",
            None if rating is None else f"{rating:.1f} / {summary.best_rating}",
            TOO_FEW if rating is None else "the mean of these reviews",
            summary.rating_change,
        ),
        "reviews": figure(
            "Reviews",
            f"{summary.reviews:,}",
            f"{summary.undated:,} undated" if summary.undated else "",
            summary.reviews_change,
        ),
        "answered": Figure(
            "Answered",
            percent(answered / summary.reviews) if answered else None,
            f"{summary.reviews - answered:,} without a reply"
            if answered
            else "no replies in the data",
        ),
    }


def rank_figure(place: Row, scope: Scope) -> Figure:
    if place["has_enough_reviews"] is None:
        return Figure("Rank", None, "not ranked")
    if place["ranked"] < 2:
        return Figure("Rank", None, "no others to rank against")
    if not place["has_enough_reviews"]:
        return Figure("Rank", None, "too few recent reviews")
    name = "Rank, without the filters" if scope.filtered else "Rank"
    return Figure(name, f"{place['rank']:,}", f"of {count_of(place['ranked'], place['kind'])}")
