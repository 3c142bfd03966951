"""A sortable table of rows that keeps its selection and scroll position when they are replaced."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from analysis.text.language import fold
from gui import theme
from gui.queries.scope import Row
from gui.widgets.cells import Column
from gui.wording import as_html

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_HEADER_ROLES = {int(Role.DisplayRole), int(Role.ToolTipRole), int(Role.TextAlignmentRole)}
_VERTICAL = Qt.Orientation.Vertical
_TOP = QModelIndex()
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class _Model(QAbstractTableModel):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.columns: Sequence[Column] = ()
        self.rows: list[Row] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        column = self.columns[index.column()]
        value = self.rows[index.row()].get(column.key)
        if role == Role.ToolTipRole:
            return as_html(tip[:1000]) if (tip := column.tip(value)) else None
        return column.text(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in _HEADER_ROLES or orientation == _VERTICAL or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.DisplayRole:
            return column.title
        if role == Role.ToolTipRole:
            return as_html(column.about or column.title)
        return column.align


class Table(QTableView):
    """`key` names the field that identifies a row. With `fit`, it is as tall as its rows.

    A row is `opened` by Enter, a double click, or a click on a link. In a table with `opens`,
    any click does it.
    """

    opened = Signal(object, str)
    selected = Signal(object)

    def __init__(
        self,
        name: str,
        columns: Sequence[Column],
        key: str,
        *,
        fit: bool = False,
        opens: bool = False,
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.empty = ""
        self.by_keyboard = False
        self._key, self._fit, self._opens = key, fit, opens
        self._given: list[Row] = []
        self._quiet = False
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        if fit:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_columns(columns)
        self.clicked.connect(self._click)
        self.doubleClicked.connect(self._open)
        self.selectionModel().selectionChanged.connect(self._select)

    @property
    def columns(self) -> Sequence[Column]:
        return self._model.columns

    @property
    def rows(self) -> list[Row]:
        """The rows in the order shown."""
        return self._model.rows

    @property
    def current(self) -> Row | None:
        chosen = self.selectionModel().selectedIndexes()
        return self.rows[chosen[0].row()] if chosen else None

    def set_columns(self, columns: Sequence[Column]) -> None:
        if columns == self.columns:
            return
        self._model.beginResetModel()
        self._model.columns, self._model.rows, self._given = columns, [], []
        self._model.endResetModel()
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for index, column in enumerate(columns):
            header.setSectionResizeMode(index, modes.Interactive if column.width else modes.Stretch)
            if column.width:
                header.resizeSection(
                    index, column.width * max(self.fontMetrics().height(), 16) // 16
                )

    def present(self, rows: list[Row], empty: str = "") -> None:
        """Show these rows, or the sentence `empty` if there are none."""
        current, scrolled = self.current, self.verticalScrollBar().value()
        at_column = max(0, self.currentIndex().column())
        self._given, self.empty = rows, empty
        self._model.beginResetModel()
        self._model.rows = self._sorted(rows)
        self._model.endResetModel()
        if current:
            self.select(current[self._key], at_column, quietly=True)
        self.horizontalHeader().setVisible(bool(rows))
        if self._fit:
            heights = len(rows) * self.verticalHeader().defaultSectionSize()
            self.setFixedHeight(
                heights + self.horizontalHeader().sizeHint().height() if rows else 70
            )
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def select(self, key: Any, column: int = 0, *, quietly: bool = False) -> None:
        for index, row in enumerate(self.rows):
            if row[self._key] == key:
                self._quiet = quietly
                self.setCurrentIndex(self._model.index(index, column))
                self._quiet = False
                return

    def tabulate(self) -> dict[str, list[Any]]:
        """The columns as shown, for export."""
        return {
            column.title: [column.exported(row.get(column.key)) for row in self.rows]
            for index, column in enumerate(self.columns)
            if not self.isColumnHidden(index)
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        """Row by row. Qt's own painting would call into Python many times for each cell."""
        colours, area = theme.current(), event.rect()
        with QPainter(self.viewport()) as painter:
            if not self.rows:
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(16, 0, -16, 0), flags, self.empty)
                return
            cells = [
                (column, self.columnViewportPosition(index), self.columnWidth(index))
                for index, column in enumerate(self.columns)
            ]
            cells = [(c, x, width) for c, x, width in cells if width and -width < x < self.width()]
            height, current = self.rowHeight(0), self.current
            rule = theme.faded(colours.line, 0.55)
            first = self.rowAt(area.top()) if self.rowAt(area.top()) >= 0 else len(self.rows)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, row in enumerate(self.rows[first : first + area.height() // height + 2]):
                y = self.rowViewportPosition(first + index)
                if row is current:
                    painter.fillRect(0, y, self.width(), height, QColor(colours.selected))
                painter.fillRect(0, y + height - 1, self.width(), 1, rule)
                for column, x, width in cells:
                    column.paint(painter, QRectF(x + 8, y, width - 16, height), row.get(column.key))
            if self.by_keyboard and self.hasFocus():
                painter.setPen(QColor(colours.accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(
                    QRectF(self.visualRect(self.currentIndex())).adjusted(1, 1, -1, -1)
                )

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.by_keyboard = event.reason() != Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.by_keyboard = True
        if event.key() in _OPENING_KEYS and self.currentIndex().isValid():
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A link has acted on the first click, which may even have been on the previous page."""
        if not self._is_link(self.indexAt(event.position().toPoint())):
            super().mouseDoubleClickEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.by_keyboard = False
        is_link = self._is_link(self.indexAt(event.position().toPoint()))
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _sorted(self, rows: list[Row]) -> list[Row]:
        """By the chosen column, with the rows that have no value last either way."""
        header = self.horizontalHeader()
        if not 0 <= header.sortIndicatorSection() < len(self.columns):
            return rows
        column = self.columns[header.sortIndicatorSection()]
        values = [(column.plain(row.get(column.key)), row) for row in rows]
        known = sorted(
            (pair for pair in values if pair[0] is not None),
            key=lambda pair: fold(pair[0]) if isinstance(pair[0], str) else pair[0],
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        return [row for _, row in known] + [row for value, row in values if value is None]

    def _sort(self, section: int) -> None:
        self.horizontalHeader().setSortIndicatorShown(section >= 0)
        self.present(self._given, self.empty)
        self.scrollToTop()

    def _is_link(self, index: QModelIndex) -> bool:
        return index.isValid() and (self._opens or self.columns[index.column()].link)

    def _click(self, index: QModelIndex) -> None:
        if self._is_link(index):
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self.rows[index.row()], self.columns[index.column()].key)

    def _select(self) -> None:
        if not self._quiet and self.current:
            self.selected.emit(self.current)
