from datetime import date, timedelta
from functools import cache

import numpy as np
import pytest

from docgrove.engine.records import Group, Tree
from docgrove.engine.views.timeline import prototype, rhythms, timeline, warping_costs


def bump(at, length=50):
    return np.exp(-((np.arange(length) - at) ** 2) / 4)


def spread(count, step):
    return [(date(2020, 1, 1) + timedelta(index * step)).isoformat() for index in range(count)]


@pytest.fixture
def timeline_of(store_of):
    def make(dates, tree=None):
        tree = tree or Tree((Group(1, "All", documents=tuple(range(1, len(dates) + 1))),))
        return timeline(store_of(*({"date": day} for day in dates)), tree)

    return make


def test_warping_agrees_with_the_plain_recurrence():
    first, second = np.random.default_rng(0).random((2, 50))

    @cache
    def cost(i, j):
        if min(i, j) < 0 or abs(i - j) > 3:
            return 0 if i == j else np.inf
        return (first[i] - second[j]) ** 2 + min(cost(i - 1, j), cost(i, j - 1), cost(i - 1, j - 1))

    assert warping_costs(first[None], second)[0] == pytest.approx(cost(49, 49))


def test_a_prototype_is_closer_to_its_series_than_their_medoid_is():
    noise = np.random.default_rng(0).normal(0, 0.05, (4, 50))
    series = np.array([bump(at) for at in (19, 20, 21, 22)]) + noise
    medoid = min(warping_costs(series, member).sum() for member in series)
    assert warping_costs(series, prototype(series)).sum() < medoid


def test_like_shapes_come_together_despite_a_lag_or_their_size():
    counts = np.array([bump(40), 100 * bump(10), 9 * bump(42), bump(12)])
    assert rhythms(counts) == [[1, 3], [0, 2]]


def test_groups_count_their_subgroups_and_keep_their_hue(timeline_of):
    late = Group(1, "Late", documents=(3,), children=(Group(4, "Below", documents=(4, 5)),))
    tree = Tree(
        (late, Group(2, "Undated", documents=(6,)), Group(3, "Early", documents=(1,))), (2,)
    )
    shown = timeline_of([*spread(5, 1), None], tree)
    assert (shown.period, shown.edges) == ("day", tuple(spread(6, 1)))
    assert (shown.totals, shown.undated) == ((1, 1, 1, 1, 1), 1)
    assert [(row.label, row.hue, row.counts, row.below) for row in shown.rows] == [
        ("Early", 2, (1, 0, 0, 0, 0), {}),
        ("Late", 0, (0, 0, 1, 1, 1), {4: (0, 0, 0, 1, 1)}),
    ]


@pytest.mark.parametrize(
    ("step", "period", "start"),
    [(3, "week", "2019-12-30"), (20, "month", "2020-01-01"), (60, "quarter", "2020-01-01")],
)
def test_periods_suit_the_span_and_follow_the_calendar(timeline_of, step, period, start):
    shown = timeline_of(spread(40, step))
    assert (shown.period, shown.edges[0], sum(shown.totals)) == (period, start, 40)


@pytest.mark.parametrize("count", [4, 60])
def test_a_few_absurd_dates_do_not_squeeze_the_rest(timeline_of, count):
    shown = timeline_of(["0001-01-01", "1970-01-01", "9999-12-31", *spread(count, 1)])
    assert (shown.period, shown.strays, sum(shown.totals)) == ("day", 3, count)


def test_a_few_documents_years_apart_are_all_shown(timeline_of):
    assert sum(timeline_of(["2016-05-01", "2021-01-01", "2024-07-01"]).totals) == 3


@pytest.mark.parametrize("dates", [[], [None], ["9999-12-31"]])
def test_no_usable_date_gives_an_empty_timeline(timeline_of, dates):
    shown = timeline_of(dates)
    assert (shown.totals, shown.undated + shown.strays) == ((), len(dates))
