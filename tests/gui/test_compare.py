from etl.competitor_sets import saved_sets
from gui import theme


def test_a_set_of_competitors_is_saved_and_compared(user, analysed):
    user.click(user.open_place("Hotel Fenicottero Blu").compare)
    page = user.page
    assert {row["city"] for row in page.places.rows} == {"Cagliari"}
    user.click(page.edit)
    for row in page.places.rows[1:]:
        user.click_cell(user.dialog.table, "ticked", name=row["name"])
    user.type(user.dialog.search, "octopus")
    user.click_cell(user.dialog.table, "name", name="Sleepy Octopus Inn")
    user.click(user.dialog.confirm)
    user.wait(lambda: len(page.places.rows) == 2)

    with analysed.read() as connection:
        [(praise, opinions)] = connection.execute(
            "select count(*) filter (polarity = 'positive'), count(*)"
            " from aspect_opinions join reviews using (review_id)"
            " where place_id = 'booking:9900104' and aspect = 'sleep' and polarity != 'neutral'"
        ).fetchall()
    [sleep] = [row for row in page.aspects.rows if row["aspect"] == "sleep"]
    assert (sleep["rivals"].positive, sleep["rivals"].count) == (praise, opinions)
    assert sleep["gap"].amount > 40
    assert sleep["position"] == (1, 2)
    user.click_cell(page.aspects, "name", aspect="sleep")
    assert all(user.painted(page.chart, colour) > 100 for colour in theme.current().series[:2])
    user.click_cell(page.aspects, "rivals", aspect="sleep")
    assert {review["place_name"] for review in user.page.list.reviews} == {"Sleepy Octopus Inn"}


def test_a_filter_takes_nobody_from_a_set(user, analysed):
    user.click(user.open_place("Hotel Fenicottero Blu").compare)
    page = user.page
    everyone = {row["place_id"] for row in page.places.rows}
    user.choose(user.desk.filters.source, "Tripadvisor")
    rivals = sum(row["reviews"] for row in page.places.rows)
    assert 1 < len(page.places.rows) < len(everyone) - 1
    user.click(page.edit)
    user.click(user.dialog.confirm)
    user.wait(page.sets.isVisible)
    with analysed.read() as connection:
        assert [set(members) for members in saved_sets(connection).values()] == [everyone]
    user.click_cell(page.aspects, "rivals", aspect="")
    assert user.page.subtitle.text() == f"{rivals} reviews"


def test_another_place_stands_in_for_one_that_is_gone(user):
    user.desk.state.place_id = "file:deleted"
    assert user.open("compare").title.text() == "Hotel Fenicottero Blu"
    assert not user.desk.problem.isVisible()
