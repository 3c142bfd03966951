"""The two sides on which places are compared."""

POSITIVE, NEGATIVE = SIDES = ("positive", "negative")
LEAST_POSITIVE_RATING = 4
NOUNS = {POSITIVE: "praise", NEGATIVE: "complaint"}
OTHER = {side: f"{noun}-other" for side, noun in NOUNS.items()}
"""The id of each side's criterion for what is on no topic, such as a rating with no words."""
