"""The starter models alone, on sentences of our own."""

import pyarrow as pa
import pytest

from analysis.aspects.lexicon import WordEdit
from analysis.aspects.mentions import find_mentions
from analysis.sentiment.reading import Reading
from analysis.sentiment.starter import starter_model
from analysis.text.corpus import build_corpora

PRAISE = """
The room was lovely and the staff were very kind.
We had a wonderful dinner and will come back.
The breakfast was not bad at all.
The room was not noisy.
I have no complaints about this hotel, it was great.
The staff could not have been more helpful.
Never had a better pizza, we loved it.
The hotel 👍
I can't recommend this place enough.
On ne pouvait pas rêver mieux.
Non vediamo l'ora di tornare!
Nunca he comido tan bien.
Ich habe noch nie so gut gegessen.
Δεν έχουμε κανένα παράπονο.
La chambre était très propre et le personnel adorable.
Nous avons passé un excellent séjour.
La chambre n'était pas bruyante du tout.
Le repas était délicieux.
Aucun problème, je recommande.
La camera era pulitissima e il personale molto gentile.
Abbiamo mangiato benissimo, torneremo sicuramente.
La stanza non era rumorosa.
La colazione non è male.
Un soggiorno meraviglioso.
La habitación estaba muy limpia y el personal fue muy amable.
La comida estaba deliciosa.
La habitación no era ruidosa.
No tuvimos ningún problema, lo recomiendo.
Nos encantó el hotel.
Das Zimmer war sehr sauber und das Personal freundlich.
Das Essen war köstlich.
Das Frühstück war nicht schlecht.
Das Zimmer war überhaupt nicht laut.
Wir kommen gerne wieder.
Το δωμάτιο ήταν πεντακάθαρο και το προσωπικό ευγενικό.
Το φαγητό ήταν υπέροχο.
Το πρωινό δεν ήταν καθόλου κακό.
Δεν είχε καθόλου θόρυβο.
Περάσαμε πολύ όμορφα, το συνιστώ.
"""
COMPLAINT = """
The room was dirty and the staff were rude.
We waited an hour and the food was cold.
The room was not clean.
The staff weren't friendly.
I would not recommend this hotel.
The breakfast was not very good.
We will never come back.
The hotel 👎
Staff not Helpful
Δεν μείναμε ευχαριστημένοι.
Wir kommen nicht wieder.
Camera non Pulita
Das Zimmer war alles andere als sauber.
Die Dusche funktionierte nicht.
Το κλιματιστικό δεν δούλευε.
The bed :(
La chambre était sale et le personnel désagréable.
Le repas n'était pas bon.
Je ne recommande pas cet hôtel.
Le personnel n'est pas aimable.
Nous sommes très déçus.
La camera era sporca e il personale scortese.
La colazione non era buona.
Il personale non è gentile.
Non lo consiglio.
Un soggiorno orribile.
La habitación estaba sucia y el personal fue grosero.
La comida no estaba buena.
No lo recomiendo.
El personal no fue amable.
No nos gustó el hotel.
Das Zimmer war schmutzig und das Personal unfreundlich.
Das Essen war nicht gut.
Das Zimmer war nicht sauber.
Das Hotel empfehlen wir nicht.
Wir waren sehr enttäuscht.
Το δωμάτιο ήταν βρώμικο και το προσωπικό αγενές.
Το φαγητό δεν ήταν καλό.
Δεν το συνιστώ.
Το δωμάτιο δεν ήταν καθαρό.
Δεν μας άρεσε καθόλου το ξενοδοχείο.
"""


def read(**columns):
    [(code, corpus)] = build_corpora(
        pa.table({"kind": ["hotel"]} | {name: [value] for name, value in columns.items()})
    ).items()
    return Reading.of(corpus, starter_model(code))


def polarity(**columns):
    return read(**columns).reviews().polarities[0].as_py()


def mentions(edits=(), **columns):
    found = find_mentions(read(**columns), edits).to_pylist()
    return [(row["aspect"], row["polarity"], row["quote"]) for row in found]


@pytest.mark.parametrize("spell", [str, str.upper])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [(PRAISE, "positive"), (COMPLAINT, "negative")],
    ids=["praise", "complaint"],
)
def test_plain_sentences_in_six_languages(texts, expected, spell):
    lines = texts.strip().splitlines()
    wrong = [line for line in lines if polarity(text=spell(line)) != expected]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    "words",
    [
        "Nothing",
        "No complaints!",
        "Everything was perfect",
        "Can't think of anything",
        "Nothing at all, everything was perfect",
        "n/a",
        "RAS",
        "Rien à redire",
        "Niente da segnalare",
        "Nada",
        "Nichts",
        "Τίποτα",
    ],
)
def test_disliking_nothing_is_no_complaint(words):
    assert polarity(disliked=words) != "negative"
    assert polarity(text=words) != "negative"
    assert not [found for found in mentions(disliked=words) if found[1] == "negative"]


def test_bookings_placeholder_is_no_comment():
    placeholder = "Ce client n'a pas laissé de commentaire."
    assert polarity(title="Fabuleux", liked=placeholder) == "neutral"
    assert mentions(liked=placeholder) == []


@pytest.mark.parametrize("title", ["Très bien", "Tre\u0300s bien", "Très\u00a0bien"])
def test_a_made_up_title_counts_for_nothing_however_it_is_typed(title):
    assert polarity(title=title, liked="Rude staff") == "negative"
    assert read(title=title, text="Lovely room, but rude staff.").corpus.language.code == "en"


def test_a_negation_stops_at_a_cause():
    assert polarity(text="Could not sleep due to noise") == "negative"


def test_the_half_with_more_to_say_counts_more():
    faults = "The room was dirty, the shower was broken, and we could not sleep for the noise."
    praise = "The room was spotless, the shower was great, and we slept well in a lovely bed."
    assert polarity(liked="Great location", disliked=faults) == "negative"
    assert polarity(liked=praise, disliked="Slow lift") == "positive"


def test_liking_nothing_is_no_praise():
    assert polarity(liked="Nothing") == "negative"


@pytest.mark.parametrize(
    "columns",
    [{"text": ""}, {"text": "..."}, {"text": "We arrived on Tuesday."}, {"title": "Exceptional"}],
)
def test_no_opinion_is_neutral(columns):
    assert polarity(**columns) == "neutral"


def test_another_language_is_not_read_as_english():
    # In Dutch and in Swedish, "bad" is a bath.
    assert polarity(text="Wij hadden een kamer met een bad en een raam op de tuin") == "neutral"
    assert polarity(text="Vi hade ett rum med bad och utsikt över havet 😍") == "positive"


def test_length_does_not_change_the_verdict():
    filler = " We arrived on Tuesday by train and stayed for three nights in the city." * 8
    assert polarity(text="Wonderful hotel, lovely staff." + filler) == "positive"
    assert polarity(text="Terrible hotel, rude staff." + filler) == "negative"


@pytest.mark.parametrize(
    ("text", "room", "staff"),
    [
        ("Lovely room but rude staff", "Lovely room", "rude staff"),
        (
            "The room was lovely and the staff were rude.",
            "The room was lovely",
            "the staff were rude",
        ),
        ("Belle chambre, personnel désagréable", "Belle chambre", "personnel désagréable"),
        (
            "La camera è bella ma il personale è scortese",
            "La camera è bella",
            "il personale è scortese",
        ),
        ("Υπέροχο δωμάτιο αλλά αγενές προσωπικό", "Υπέροχο δωμάτιο", "αγενές προσωπικό"),
    ],
)
def test_each_aspect_gets_its_own_clause(text, room, staff):
    assert mentions(text=text) == [("room", "positive", room), ("staff", "negative", staff)]


def test_aspects_that_share_an_opinion_share_a_quote():
    text = "The breakfast and the wifi were terrible"
    assert sorted(mentions(text=text)) == [("food", "negative", text), ("wifi", "negative", text)]


def test_the_box_gives_a_bare_word_its_side():
    assert mentions(liked="The wifi", disliked="The pool") == [
        ("wifi", "positive", "The wifi"),
        ("services", "negative", "The pool"),
    ]


def test_plain_words_outweigh_the_box():
    assert {
        found[:2] for found in mentions(disliked="Nothing, we loved the breakfast and the staff")
    } == {("food", "positive"), ("staff", "positive")}
    assert {found[1] for found in mentions(liked="Nothing, the room was dirty")} == {"negative"}


def test_users_words_make_and_change_aspects():
    edits = [
        WordEdit("hotel", "en", "pets", "dog", True),
        WordEdit("hotel", "en", "services", "pool", False),
    ]
    found = mentions(edits, text="They were wonderful with our dogs. The pool was awful.")
    assert [aspect for aspect, _, _ in found] == ["pets", "other"]


def test_a_score_is_the_sum_of_its_words():
    reading = read(title="A gem", liked="Not noisy, great view", disliked="Slow lift")
    [score] = reading.reviews().scores
    assert reading.contributions().sum() - reading.model.threshold == pytest.approx(score, abs=1e-5)
