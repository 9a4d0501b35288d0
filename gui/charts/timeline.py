"""The Time view: a row of bars for each topic, under a row for all documents."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from PySide6.QtCore import QDate, QLocale, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from docgrove.engine.records import counted
from docgrove.engine.views.records import Activity, Timeline
from docgrove.gui.charts.chart import ARROWS, ENTER_KEYS, MARGIN, RIGHT, Chart
from docgrove.gui.theme import group_colour, mixed

_TALLEST_ROW = 72
_WIDEST_NAMES = 230


class TimelineView(Chart):
    range_brushed = Signal(object, object)

    empty_hint = "Each topic's activity appears here, once there are documents with dates."
    usage = "Drag across the bars to pick dates. Click them to clear. Click a name to select it"

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__("Topics over time", parent)
        self._timeline = Timeline()
        self._rows: list[Activity] = []
        self._names_width = 0.0
        # ISO days, so that the range outlives a change of timeline.
        self._range: tuple[str, str] | None = None
        # The period at which a drag, or a run of Shift and arrows, began.
        self._anchor: int | None = None
        self._pressed: QPointF | None = None
        self._pointed: tuple[int, int] | None = None
        self._scroll = QScrollBar(self)
        self._scroll.setAccessibleName("Topics")
        self._scroll.valueChanged.connect(self.hide_card)
        self._scroll.hide()

    def show_timeline(self, timeline: Timeline) -> None:
        self._timeline = timeline
        everything = Activity(0, "All", 0, -1, timeline.totals)
        self._rows = [everything, *timeline.rows] if timeline.totals else []
        self._names_width = max(
            (self.width_of(row.label, bold=True) for row in self._rows), default=0
        )
        self._anchor = self._pressed = None
        self._fit_scroll()
        self.hide_card()

    def show_range(self, since: str | None, until: str | None) -> None:
        """Shows dates that were picked elsewhere, or with two Nones clears the brush."""
        self._range = (since or "0000", until or "9999") if since or until else None
        self.update()

    def is_empty(self) -> bool:
        return not self._rows

    def picture_size(self) -> QSize:
        """Tall enough for every row."""
        spare = self.height() - self.plot(self.size()).height()
        return self.size().expandedTo(QSize(0, int(len(self._rows) * self._least_row + spare) + 1))

    def plot(self, size: QSize) -> QRectF:
        """Where the bars are."""
        left = min(self._names_width, _WIDEST_NAMES, size.width() / 3.5) + 2.5 * MARGIN
        top = 2 * self.line_height + 1.5 * MARGIN
        right = MARGIN + (self._scroll.width() if self._scroll.maximum() else 0)
        return QRectF(
            left, top, size.width() - left - right, size.height() - top - self.footer.height()
        )

    def draw(self, painter: QPainter, size: QSize) -> None:
        plot = self.plot(size)
        lanes = self._lanes(plot)
        plot.setBottom(lanes[-1][1].bottom())
        self._draw_heading(painter, size)
        for index, lane in lanes:
            # Bands gather the topics that rise and fall alike.
            if index and self._rows[index].rhythm % 2 == 0:
                band = QRectF(0, lane.y(), size.width(), lane.height()).toRect()
                painter.fillRect(band, mixed(self.paper, self.muted, 0.07))
        self._draw_axis(painter, plot)
        for index, lane in lanes:
            self._draw_row(painter, index, lane)
        if brushed := self._brushed():
            box = self._span(plot, *brushed)
            painter.setPen(QPen(self.accent, 1))
            painter.setBrush(QColor.fromRgba(self.accent.rgb() & 0x26FFFFFF))
            painter.drawRoundedRect(box, 3, 3)

    def draw_pointing(self, painter: QPainter) -> None:
        if self._pointed and (cell := self._cell(*self._pointed)):
            painter.setPen(QPen(self.accent, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell, 2, 2)

    def hide_card(self) -> None:
        self._pointed = None
        super().hide_card()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._scroll, event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self.is_empty() or event.button() != Qt.MouseButton.LeftButton:
            return
        if at.x() >= self.plot(self.size()).left():
            self._pressed, self._anchor = at, None
        elif row := self._row_at(at):
            self.choose(self._rows[row].group)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self.is_empty():
            return
        if self._pressed is not None and (
            self._anchor is not None or abs(at.x() - self._pressed.x()) > 3
        ):
            self._anchor = self._period_at(self._pressed)
            self._brush(self._anchor, self._period_at(at))
        if (row := self._row_at(at)) is None:
            self.hide_card()
        elif at.x() < self.plot(self.size()).left():
            self._pointed = None
            activity = self._rows[row]
            self.show_card(at, activity.label, counted(sum(activity.counts), "document"))
        else:
            self._point_at(row, self._period_at(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            if self._anchor is None:
                self.show_range(None, None)
            self._pressed = self._anchor = None
            self._announce()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ARROWS and self._rows:
            self._step(ARROWS[key], bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in (*ENTER_KEYS, Qt.Key.Key_Space) and self._pointed and self._pointed[0]:
            self.choose(self._rows[self._pointed[0]].group)
        elif key == Qt.Key.Key_Escape and self._range:
            self.show_range(None, None)
            self._announce()
        else:
            super().keyPressEvent(event)

    @property
    def _least_row(self) -> int:
        return self.line_height + 2

    def _fit_scroll(self) -> None:
        plot = self.plot(self.size())
        fitting = max(int(plot.height() // self._least_row), 1)
        self._scroll.setRange(0, max(len(self._rows) - fitting, 0))
        self._scroll.setPageStep(fitting)
        width = self._scroll.sizeHint().width()
        self._scroll.setGeometry(self.width() - width, int(plot.top()), width, int(plot.height()))
        self._scroll.setVisible(self._scroll.maximum() > 0)

    def _lanes(self, plot: QRectF) -> list[tuple[int, QRectF]]:
        """The rows in view, each with its index."""
        count = min(max(int(plot.height() // self._least_row), 1), len(self._rows))
        first = min(self._scroll.value(), len(self._rows) - count)
        height = min(plot.height() / count, _TALLEST_ROW)
        return [
            (first + lane, QRectF(plot.x(), plot.y() + lane * height, plot.width(), height))
            for lane in range(count)
        ]

    def _span(self, box: QRectF, first: int, last: int) -> QRectF:
        width = box.width() / len(self._timeline.totals)
        return QRectF(box.x() + first * width, box.y(), (last - first + 1) * width, box.height())

    def _cell(self, row: int, period: int) -> QRectF | None:
        lane = dict(self._lanes(self.plot(self.size()))).get(row)
        return lane and self._span(lane, period, period)

    def _row_at(self, at: QPointF) -> int | None:
        lanes = self._lanes(self.plot(self.size()))
        return next((row for row, lane in lanes if lane.top() <= at.y() < lane.bottom()), None)

    def _period_at(self, at: QPointF) -> int:
        plot, count = self.plot(self.size()), len(self._timeline.totals)
        return min(max(int((at.x() - plot.x()) / plot.width() * count), 0), count - 1)

    def _brushed(self) -> tuple[int, int] | None:
        if not self._range:
            return None
        (since, until), edges = self._range, self._timeline.edges
        inside = [i for i in range(len(edges) - 1) if edges[i] <= until and edges[i + 1] > since]
        return (inside[0], inside[-1]) if inside else None

    def _brush(self, *ends: int) -> None:
        self.show_range(*days_covered(self._timeline, min(ends), max(ends)))

    def _announce(self) -> None:
        self.range_brushed.emit(*(self._range or (None, None)))

    def _point_at(self, row: int, period: int) -> None:
        if cell := self._cell(row, period):
            self._pointed, activity = (row, period), self._rows[row]
            when = period_name(self._timeline, period)
            count = counted(activity.counts[period], "document")
            self.show_card(cell.bottomRight(), activity.label, when, count)

    def _step(self, direction: complex, brushing: bool) -> None:
        row, start = self._pointed or (self._scroll.value(), 0)
        direction = direction if self._pointed else 0
        row = min(max(row + int(direction.imag), 0), len(self._rows) - 1)
        period = min(max(start + int(direction.real), 0), len(self._timeline.totals) - 1)
        self._scroll.setValue(
            min(max(self._scroll.value(), row - self._scroll.pageStep() + 1), row)
        )
        self._point_at(row, period)
        if not brushing:
            self._anchor = None
            return
        self._anchor = start if self._anchor is None else self._anchor
        self._brush(self._anchor, period)
        self._announce()

    def _draw_heading(self, painter: QPainter, size: QSize) -> None:
        timeline = self._timeline
        box = QRectF(MARGIN, MARGIN - 2, size.width() - 2 * MARGIN, self.line_height)
        title = f"Documents by {timeline.period}"
        self.write(painter, box, title, bold=True)
        left_off = {"with no date": timeline.undated, "with a far-off date": timeline.strays}
        if notes := [f"{count:,} {why}" for why, count in left_off.items() if count]:
            box.adjust(self.width_of(title, bold=True) + MARGIN, 0, 0, 0)
            self.write(painter, box, f"Not shown: {', '.join(notes)}", RIGHT, colour=self.muted)

    def _draw_axis(self, painter: QPainter, plot: QRectF) -> None:
        room, top = self.width_of("00 MMM 0000") + 8, plot.y() - self.line_height
        for period, text in ticks(self._timeline, max(int(plot.width() // room), 1)):
            x = round(self._span(plot, period, period).x())
            painter.fillRect(QRectF(x, top, 1, plot.bottom() - top), self.palette().mid())
            if x + 4 + self.width_of(text) < plot.right() + MARGIN:
                box = QRectF(x + 4, top - 2, room, self.line_height)
                self.write(painter, box, text, colour=self.muted)

    def _draw_row(self, painter: QPainter, index: int, lane: QRectF) -> None:
        """Each row has its own scale, so that a small topic's shape shows too."""
        row = self._rows[index]
        colour = group_colour(row.hue if index else None, self.palette())
        chosen = row.counts if row.group == self.selected else row.below.get(self.selected or 0)
        faded = index > 0 and self.selected is not None
        peak = max(row.counts)
        _draw_bars(painter, lane, row.counts, peak, mixed(colour, self.paper, 0.6 * faded))
        if chosen:
            _draw_bars(painter, lane, chosen, peak, colour)
        floor = QRectF(lane.x(), round(lane.bottom()) - 1, lane.width(), 1)
        painter.fillRect(floor, self.palette().mid())
        name = QRectF(MARGIN, lane.y(), lane.x() - 2 * MARGIN, lane.height())
        self.write(painter, name, row.label, bold=bool(chosen) or not index)


def _draw_bars(
    painter: QPainter, lane: QRectF, counts: Sequence[int], peak: int, colour: QColor
) -> None:
    """On whole pixels, which keeps thin bars crisp."""
    width, floor = lane.width() / len(counts), round(lane.bottom()) - 1
    gap = 1 + int(width / 12) if width > 3 else 0
    edges = [round(lane.x() + period * width) for period in range(len(counts) + 1)]
    room = lane.height() * 0.85 - 1
    for (left, right), count in zip(pairwise(edges), counts, strict=True):
        if count:
            height = max(round(room * count / peak), 1)
            painter.fillRect(left + gap, floor - height, right - left - gap, height, colour)


def period_name(timeline: Timeline, index: int) -> str:
    start = date.fromisoformat(timeline.edges[index])
    return {
        "day": _formatted(start, "d MMM yyyy"),
        "week": _formatted(start, "'Week of' d MMM yyyy"),
        "month": _formatted(start, "MMMM yyyy"),
        "quarter": f"Q{(start.month + 2) // 3} {start.year}",
        "year": str(start.year),
        "decade": f"{start.year}s",
    }[timeline.period]


def days_covered(timeline: Timeline, first: int, last: int) -> tuple[str, str]:
    """The first and last ISO day of a run of periods."""
    end = date.fromisoformat(timeline.edges[last + 1]) - timedelta(days=1)
    return timeline.edges[first], end.isoformat()


def ticks(timeline: Timeline, most: int) -> list[tuple[int, str]]:
    """At most that many round dates, each with its distance from the start, in periods."""
    edges = [date.fromisoformat(edge) for edge in timeline.edges]
    if timeline.period in ("day", "week"):
        step = -(-len(edges) // most)
        marks = list(enumerate(edges[:-1]))[::step]
        years = [None, *(day.year for _, day in marks)]
        return [
            (index, _formatted(day, "d MMM" if day.year == before else "d MMM yyyy"))
            for (index, day), before in zip(marks, years, strict=False)
        ]
    months = [day.year * 12 + day.month - 1 for day in edges]
    steps = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500)))
    fitting = (
        s for s in steps if s % (months[1] - months[0]) == 0 and months[-1] - months[0] <= s * most
    )
    step = next(fitting, steps[-1])
    return [
        (index, _formatted(edges[index], "MMM yyyy" if step < 12 else "yyyy"))
        for index, month in enumerate(months[:-1])
        if month % step == 0
    ]


def _formatted(day: date, pattern: str) -> str:
    return QLocale().toString(QDate(day.year, day.month, day.day), pattern)
