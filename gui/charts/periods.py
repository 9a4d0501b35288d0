"""Words for the periods of a timeline."""

from datetime import date, timedelta

from PySide6.QtCore import QDate, QLocale

from docgrove.engine.views.records import Timeline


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
