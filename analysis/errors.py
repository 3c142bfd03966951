"""Why a method could not run."""


class TooFewReviews(ValueError):
    """There is too little to learn from. The message says what is needed, in a user's words."""
