"""`guestlens rank`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from cli.console import WorkspaceOption, say, workspace_at
from cli.frames import print_frame
from cli.tables import Format, FormatOption
from db.errors import GuestlensError

if TYPE_CHECKING:
    from db.workspace import Workspace
    from etl.rankings import Ranking

app = typer.Typer()


class Method(StrEnum):
    default = "default"
    paper = "paper"


@app.command()
def rank(
    kind: Annotated[str | None, typer.Option(help="Only hotels, or only restaurants.")] = None,
    city: Annotated[str | None, typer.Option(help="Rank within a city.")] = None,
    price: Annotated[str | None, typer.Option(help="Rank within a price band.")] = None,
    cuisine: Annotated[str | None, typer.Option(help="Rank within a cuisine.")] = None,
    place: Annotated[
        list[str] | None, typer.Option(help="Rank only these, by name or id. Repeat it.")
    ] = None,
    own_set: Annotated[
        str | None, typer.Option("--set", help="Rank within a competitor set saved in the app.")
    ] = None,
    method: Annotated[Method, typer.Option(help="The mended method, or the published one.")] = (
        Method.default
    ),
    lam: Annotated[
        float,
        typer.Option("--lambda", help="From 0 to 1: how much complaints count against praise."),
    ] = 0.5,
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TOPIC=N", help="Count a topic N times, by its id or a word. Repeat it."
        ),
    ] = None,
    words_only: Annotated[bool, typer.Option("--words-only", help="Leave the stars out.")] = False,
    explain: Annotated[
        str | None, typer.Option(metavar="PLACE", help="Print a place's score, topic by topic.")
    ] = None,
    by_lambda: Annotated[
        bool, typer.Option("--by-lambda", help="Print ranks for λ from 0.1 to 0.5, and by stars.")
    ] = False,
    heat_map: Annotated[
        bool, typer.Option("--heat-map", help="Print each place's memberships of the topics.")
    ] = False,
    min_reviews: Annotated[int, typer.Option(help="The paper's fewest reviews of a place.")] = 10,
    max_reviews: Annotated[int, typer.Option(help="The paper's most reviews of a place.")] = 350,
    form: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Rank places among others of their kind."""
    import pandas as pd

    from etl.merging import find_place
    from etl.pipeline import refresh
    from etl.rankings import BASIS, check_choices, load_ranking, ranked_kinds

    asked = dict(map(_weight, weight or []))
    check_choices(lam, asked, method=method, words_only=words_only)
    if (explain is not None) + by_lambda + heat_map > 1:
        raise GuestlensError("--explain, --by-lambda and --heat-map are three tables. Ask for one.")
    opened = workspace_at(workspace)
    refresh(opened, say)
    kinds = _kinds(kind, ranked_kinds(opened))
    if method is Method.paper:
        from etl.paper_ranking import run_paper

        run_paper(opened, say, fewest_reviews=min_reviews, most_reviews=max_reviews)

    loaded = [load_ranking(opened, it, method=method, words_only=words_only) for it in kinds]
    if not any(loaded):
        raise GuestlensError(
            f"The paper's method needs places with {min_reviews} reviews or more, and enough text "
            "to find topics in. Lower --min-reviews, or use the default method."
        )
    own = [*(find_place(opened, it) for it in place or []), *_members(opened, own_set)] or None
    rivals = [
        it.among(city=city, price_band=price, cuisine=cuisine, place_ids=own) for it in loaded if it
    ]
    rivals = [it for it in rivals if len(it.places)]
    if not rivals:
        raise GuestlensError('No ranked place matches. See them with: guestlens sql "from places".')
    weights = _by_topic(asked, rivals)

    if explain is not None:
        place_id = find_place(opened, explain)
        holder = next((it for it in rivals if place_id in it.places["place_id"].array), rivals[0])
        tables = [holder.breakdown(place_id, lam, weights)]
    elif by_lambda:
        tables = [it.by_lambda(weights=weights) for it in rivals]
    elif heat_map:
        tables = [it.heat_map().reset_index() for it in rivals]
    else:
        tables = [it.table(lam, weights) for it in rivals]
    print_frame(pd.concat(tables), form)
    if method is Method.default and not words_only and form is Format.table:
        say(f"{BASIS} --words-only leaves the stars out.")


def _kinds(wanted: str | None, ranked: list[str]) -> list[str]:
    if not ranked:
        raise GuestlensError("There are no reviews to rank. Import or collect some first.")
    if wanted is None:
        return ranked
    kinds = [kind for kind in ranked if wanted.strip().lower() in (kind, f"{kind}s")]
    if not kinds:
        raise GuestlensError(f"No {wanted} is ranked. Give --kind {' or '.join(ranked)}.")
    return kinds


def _members(workspace: "Workspace", own_set: str | None) -> list[str]:
    if own_set is None:
        return []
    from etl.competitor_sets import saved_sets

    with workspace.read() as connection:
        sets = saved_sets(connection)
    if own_set not in sets:
        advice = (
            f"Give one of: {', '.join(sets)}" if sets else "Save one in the app, or use --place"
        )
        raise GuestlensError(f'There is no competitor set "{own_set}". {advice}.')
    return sets[own_set]


def _weight(option: str) -> tuple[str, float]:
    topic, _, number = option.rpartition("=")
    try:
        if topic.strip():
            return topic, float(number)
    except ValueError:
        pass
    raise GuestlensError(f"Cannot read --weight {option}. Write it like --weight breakfast=2.5.")


def _by_topic(asked: dict[str, float], rivals: "list[Ranking]") -> dict[str, float]:
    weights = {}
    for wanted, weight in asked.items():
        found = [topic for it in rivals for topic in it.topics_about(wanted).items()]
        if not found:
            raise GuestlensError(
                f"No topic is about {wanted}. See them with guestlens topics list."
            )
        for topic_id, label in found:
            say(f"{topic_id} ({label}) weighs {weight:g}.")
            weights[str(topic_id)] = weight
    return weights
