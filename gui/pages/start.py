"""What an empty workspace shows."""

from functools import partial

from gui.pages.page import Page
from gui.state import State
from gui.widgets.basics import button, column, columns, holding, label, row
from gui.widgets.cards import Card
from gui.widgets.sources import FileCard, LinkCard
from gui.workspaces import WorkspaceMenu, recent_workspaces


class StartPage(Page):
    unfiltered = ""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.demo = button("Try the demo", state.demo_chosen.emit, "primary")
        text = (
            "See every page with invented hotels, restaurants and reviews. The demo has a "
            "workspace of its own, and needs no internet."
        )
        demo = Card(
            "Look around first", label(text, "muted", wrap=True), None, row(self.demo, None)
        )
        self.files, self.link = FileCard(state), LinkCard(state)
        menu = WorkspaceMenu(self, state)
        others = [
            button(folder.name, partial(state.workspace_chosen.emit, folder), "link")
            for folder in recent_workspaces(state)[:3]
        ]
        content = holding(
            column(
                label("What do your guests really say?", "hero"),
                label(
                    "Bring in reviews, and Guestlens shows what they praise, what to fix first, "
                    "and how you compare. It all stays on this computer.",
                    "muted",
                    wrap=True,
                ),
                columns((demo, 1), (self.files, 1)),
                self.link,
                row(
                    label("Workspaces:", "muted"),
                    button("New…", menu.create_workspace, "link"),
                    button("Open…", menu.open_workspace, "link"),
                    *others,
                    None,
                ),
                gap=12,
            )
        )
        content.setMaximumWidth(820)
        self.lay_out(None, row(None, (content, 100), None), None, None)
