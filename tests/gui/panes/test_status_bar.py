from docgrove.engine.runtime.progress import Step
from docgrove.gui.panes.status_bar import Pace


def test_the_time_left_follows_the_pace_of_the_current_stage():
    pace = Pace()
    assert pace.seconds_left(Step("Reading", 0, 1000), now=0) is None
    assert pace.seconds_left(Step("Reading", 100, 1000), now=5) is None
    assert pace.seconds_left(Step("Reading", 300, 1000), now=7) == 7
    assert pace.seconds_left(Step("Exporting", 500, 1000), now=8) is None
