"""What an empty workspace shows."""

from gui.pages.page import Page
from gui.state import State


class StartPage(Page):
    filtered = False

    def __init__(self, state: State) -> None:
        super().__init__(state, "No reviews yet")
        self.subtitle.setText("Reviews appear here as soon as a crawl or an import brings them.")
        self.lay_out(None)
