"""The scoring API that `guestlens serve` runs."""

import tempfile
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Literal, Self

from fastapi import Body, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import RedirectResponse, Response
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from cli.tables import to_json
from db.batches import LONGEST_TEXT
from db.errors import GuestlensError, WarehouseBusy
from db.workspace import Workspace
from etl.importing import read_to_score
from etl.scoring import Scorer

MOST_BYTES = 10_000_000
MOST_REVIEWS = 5_000
MOST_FIELDS = 100

Polarity = Literal["positive", "negative", "neutral"]


class Review(BaseModel):
    """A row of the review table. Its other columns, such as rating_rooms, may be given too."""

    # A character takes at most four bytes.
    model_config = ConfigDict(extra="allow", allow_inf_nan=False, str_max_length=LONGEST_TEXT // 4)
    __pydantic_extra__: dict[str, str | int | float | bool | list[str] | dict[str, float] | None]

    review_id: str | int | None = None
    place_kind: Annotated[str | None, Field(description="hotel, unless stated")] = None
    language: Annotated[str | None, Field(description="Detected, unless stated")] = None
    title: str | None = None
    text: str | None = None
    liked: str | None = None
    disliked: str | None = None
    tip: str | None = None
    rating: Annotated[float | None, Field(ge=0)] = None
    rating_scale: Annotated[int | None, Field(ge=2, le=1000)] = None
    trip_type: str | None = None

    @model_validator(mode="after")
    def _is_a_review(self) -> Self:
        if not self.model_fields_set & {"text", "liked", "disliked", "rating"}:
            raise ValueError("a review needs text, liked, disliked or rating")
        if len(self.model_fields_set) > MOST_FIELDS:
            raise ValueError(f"a review may have at most {MOST_FIELDS} fields")
        if self.rating and self.rating > (best := self.rating_scale or 100):
            raise ValueError(f"the rating {self.rating:g} is above its scale of {best}")
        return self


class Mention(BaseModel):
    aspect: str
    polarity: Polarity
    score: float
    quote: str


class Scores(BaseModel):
    """What `guestlens score` prints for a review. A higher score is always better."""

    review_id: str | None
    sentiment: float
    polarity: Polarity
    aspects: list[Mention]
    helpfulness: float
    helpfulness_reason: str
    language: str


Reviews = Annotated[
    Annotated[Review, Tag("review")]
    | Annotated[list[Review], Field(max_length=MOST_REVIEWS, fail_fast=True), Tag("batch")],
    Discriminator(lambda body: "batch" if isinstance(body, list) else "review"),
    Body(examples=[{"text": "Kind staff, but slow wifi.", "rating": 4, "rating_scale": 5}]),
]


def _scored(scorer: Scorer, reviews: list[Review]) -> list[dict[str, Any]]:
    """Reads the reviews as `guestlens score` reads a file, so that both answer alike."""
    if not reviews:
        return []
    lines = [review.model_dump_json(exclude_unset=True) for review in reviews]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "request.jsonl")
        file.write_text("\n".join(lines), encoding="utf-8")
        return scorer.score(read_to_score(file))


def scoring_api(workspace: Workspace, host_names: list[str]) -> FastAPI:
    """It answers only to `host_names`, so that no web page can reach it under its own name."""
    scorer, one_at_a_time = Scorer(workspace), Lock()
    api = FastAPIOffline(
        title="Guestlens",
        summary="Sentiment, aspects and helpfulness of reviews. Nothing is stored.",
        version=version("guestlens"),
        max_body_size=MOST_BYTES,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    api.add_middleware(TrustedHostMiddleware, allowed_hosts=host_names)

    @api.post("/score", response_model=Scores | list[Scores], responses=_REFUSALS)
    def score(reviews: Reviews) -> Response:
        """Score one review, or a list of them in order."""
        with one_at_a_time:
            if isinstance(reviews, list):
                return _json(_scored(scorer, reviews))
            return _json(_scored(scorer, [reviews])[0])

    @api.get("/", include_in_schema=False)
    def home() -> Response:
        return RedirectResponse("docs")

    @api.exception_handler(GuestlensError)
    def refuse(_: Request, error: GuestlensError) -> Response:
        return _json({"detail": str(error)}, 503 if isinstance(error, WarehouseBusy) else 422)

    @api.exception_handler(RequestValidationError)
    def refuse_malformed(_: Request, error: RequestValidationError) -> Response:
        status, detail = _explained(error.errors()[0])
        return _json({"detail": detail.encode(errors="replace").decode()}, status)

    return api


class Refusal(BaseModel):
    detail: str


_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": Refusal, "description": "The body is not JSON."},
    413: {"description": f"Over {MOST_BYTES:,} bytes or {MOST_REVIEWS:,} reviews, or a long text."},
    415: {"model": Refusal, "description": "The content type is not application/json."},
    422: {"model": Refusal, "description": "The JSON is not a review or a list of them."},
    503: {"model": Refusal, "description": "Another program kept the warehouse open."},
}


def _json(content: object, status: int = 200) -> Response:
    return Response(to_json(content), status, media_type="application/json")


def _explained(error: dict[str, Any]) -> tuple[int, str]:
    """The status and a sentence. Unlike FastAPI's own answer, it never echoes the request."""
    if error["type"] == "json_invalid":
        return 400, f"The body is not valid JSON: {error['ctx']['error']}."
    if isinstance(error["input"], bytes):
        return 415, "Send JSON, with the header Content-Type: application/json."
    place = error["loc"][2:]
    where = "The request"
    if place and isinstance(place[0], int):
        where, place = f"Review {place[0] + 1}", place[1:]
    if place:
        where += f", field {str(place[0])[:40]}"
    problem = error["msg"].removeprefix("Value error, ")
    return 413 if error["type"].endswith("too_long") else 422, f"{where}: {problem}."
