"""What there is to say about a search: a correction, a widening, or that it shows the top hits."""

from PySide6.QtCore import Signal

from docgrove.gui.scope import TOP_RESULTS, Search
from docgrove.gui.widgets import Notice, Offer
from docgrove.gui.wording import quoted


class SearchNotice(Notice):
    query_chosen = Signal(str)
    all_wanted = Signal()

    def show_search(self, search: Search | None) -> None:
        if not search:
            self.say("")
            return
        results = search.results
        sentences = [results.message] if results.message else []
        links: list[Offer] = []
        if results.widened:
            sentences.append(f"Few matches, so this also looks for {', '.join(results.widened)}.")
        if results.total > TOP_RESULTS:
            sentences.append(f"Topics cover the top {TOP_RESULTS} of {results.total:,} results.")
        if results.total > len(results.ids):
            links.append(("List them all", self.all_wanted.emit))
        if suggestion := results.suggestion:
            sentences.append("Did you mean")
            links.insert(0, (f"{quoted(suggestion)}?", lambda: self.query_chosen.emit(suggestion)))
        self.say(" ".join(sentences), *links)
