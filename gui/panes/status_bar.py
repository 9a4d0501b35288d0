"""The foot of the window: progress with the time left and Cancel, or what last happened."""

import time

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from docgrove.engine.runtime.progress import Step
from docgrove.gui.browser import Browser
from docgrove.gui.operations import Operations
from docgrove.gui.widgets import Line, Link, Links, Meter, Offer, button, framed, label, row, styled
from docgrove.gui.wording import overview, time_left

_SECONDS_BEFORE_A_GUESS = 1.0
_MESSAGE_MS = 15_000


class Pace:
    """Guesses how long the current stage has left, from how it has gone so far."""

    def __init__(self) -> None:
        self._first = Step("")
        self._began = 0.0

    def seconds_left(self, step: Step, now: float) -> float | None:
        if step.stage != self._first.stage or step.done < self._first.done or not self._first.done:
            # The first few are slow while the readers start, so the clock begins after them.
            self._first, self._began = step, now
        done, elapsed = step.done - self._first.done, now - self._began
        if done <= 0 or step.done >= step.total or elapsed < _SECONDS_BEFORE_A_GUESS:
            return None
        return (step.total - step.done) * elapsed / done


class StatusBar(QFrame):
    said = Signal()
    resume_wanted = Signal()

    def __init__(self, operations: Operations, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self._pace = Pace()
        # What is unfinished will soon be completed unasked.
        self.will_resume = False
        self.message = Line("muted")
        self.message.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.links = Links()
        self._fading = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self.stage = label()
        self._time_left = label(look="muted")
        self._bar = Meter(220)
        self.cancel = styled(button("Cancel", operations.cancel), "compact")
        self._work = framed(row(self._time_left, self.stage, self._bar, self.cancel, spacing=12))
        self._work.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._work.hide()
        self._resume = Link("Resume the import", self.resume_wanted.emit)
        self._resume.hide()
        parts = (self.message, self.links, self._resume, None, self._work)
        self._row = row(*parts, margins=(14, 0, 10, 0), spacing=14)
        self.setLayout(self._row)
        styled(self, "below").setFixedHeight(self.fontMetrics().height() + 14)

        operations.progressed.connect(self._show_step)
        operations.cancelled.connect(lambda: self.say("Cancelled. What was finished is kept"))
        operations.queued.connect(lambda: self.say("That will start when this task is done"))
        browser.remarked.connect(self.say)
        browser.refreshed.connect(self._show_overview)
        self._fading.timeout.connect(self._show_overview)

    def say(self, sentence: str, *links: Offer) -> None:
        """For a while, in place of the state of the library."""
        if sentence:
            self.message.say(sentence)
            self.links.offer(links)
            self._fading.start()
            self.said.emit()

    def name_library(self, name: str, link: Offer) -> None:
        self._row.addWidget(label(name, "muted"))
        self._row.addWidget(Link(*link))

    def _show_overview(self) -> None:
        status = self._browser.snapshot.status
        if not self._fading.isActive():
            self.message.say(overview(status))
            self.links.offer(())
        unfinished = (status.unfinished or bool(status.scans)) and not self.will_resume
        self._resume.setVisible(unfinished and bool(status.sources) and self._work.isHidden())

    def _show_step(self, step: Step | None) -> None:
        self._work.setVisible(step is not None)
        if not step:
            self._pace = Pace()
            return
        self._resume.hide()
        self.stage.setText(describe(step))
        self._bar.show_step(step)
        seconds = self._pace.seconds_left(step, time.monotonic())
        self._time_left.setText("" if seconds is None else time_left(seconds))


def describe(step: Step) -> str:
    return f"{step.stage} {step.done:,} of {step.total:,}" if step.total else f"{step.stage}…"
