"""The phrases that set a group apart, in its documents' openings and in their text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.labels.grammar import PRESENTABLE, is_town
from docgrove.engine.labels.phrases import find_phrases
from docgrove.engine.labels.ranking import Agreement, Choice, Match, totals_of
from docgrove.engine.labels.sampling import Sample, draw_sample
from docgrove.engine.labels.surface_forms import Speller, SurfaceForm
from docgrove.engine.text.terms import Terms

_FEWEST, _MOST = 14, 32
# A phrase is a fragment if a longer one accounts for this much of it: "Hat" in "Red Hat".
_FRAGMENT, _FRAGMENT_PRIOR = 0.7, 0.3
# A name of its own says more than a word does, and less if it is not in the group's language.
_NAME_PRIOR, _FOREIGN_PRIOR = 1.1, 0.55


@dataclass(frozen=True, slots=True)
class Keyword:
    choice: Choice
    form: SurfaceForm


class Keywords:
    def __init__(self, terms: Terms, sample: Sample) -> None:
        phrases = find_phrases(terms, sample.rows)
        self._sample, self._speller = sample, Speller(terms, phrases, sample)
        uses, columns = phrases.uses, phrases.phrase_of[phrases.uses.indices]
        views = (uses.data, np.maximum(phrases.opens, np.float32(1e-6)))
        cells = (csr_array((view, columns, uses.indptr), uses.shape) for view in views)
        self._agreement = Agreement(sample, *cells)
        self._by_form, self._phrase_of = totals_of(sample, uses), phrases.phrase_of

    def of(self, node: int) -> list[Keyword]:
        """The best first. A bigger group gets more of them."""
        count = np.clip(3 * len(self._sample.of(node)[0]) ** 0.5, _FEWEST, _MOST)
        matches = self._agreement.best(node, int(count))
        forms = list(self._surface_forms(node, matches))
        fragments, language = _fragments(forms, matches), self._sample.language(node)
        keywords = []
        for form, match in zip(forms, matches, strict=True):
            prior = form.phraseness * (_FRAGMENT_PRIOR if form.parts in fragments else 1)
            score = match.kappa * prior * (_NAME_PRIOR if form.is_name else 1)
            score *= 1 if form.language == language else _FOREIGN_PRIOR
            choice = Choice(
                form.text,
                form.language,
                score,
                match.coverage,
                is_name=form.is_name and prior > PRESENTABLE,
                is_presentable=prior > PRESENTABLE,
                holders=match.holders,
            )
            keywords.append(Keyword(choice, form))
        return sorted(keywords, key=lambda keyword: -keyword.choice.score)

    def _surface_forms(self, node: int, matches: Sequence[Match]) -> Iterator[SurfaceForm]:
        """Each phrase as the group itself writes it: one stem serves boxes and boxing."""
        span = slice(*self._by_form.indptr[node : node + 2])
        forms, uses = self._by_form.indices[span], self._by_form.data[span]
        wanted = np.array([match.feature for match in matches], dtype=np.int64)
        for start, end in np.searchsorted(self._phrase_of[forms], [wanted, wanted + 1]).T.tolist():
            counted = zip(uses[start:end].tolist(), forms[start:end].tolist(), strict=True)
            yield self._speller.surface_form(sorted(counted, reverse=True))


def presentable(terms: Terms, words: Sequence[str]) -> list[str]:
    """Those of a text's words that could be keywords: no first names, code or abbreviations."""
    sample = draw_sample(terms, [])
    phrases = find_phrases(terms, sample.rows)
    speller, stems = Speller(terms, phrases, sample), terms.token_terms[phrases.starts]
    term_of = {spelling: term for term, spelling in enumerate(terms.spellings)}

    def is_presentable(word: str) -> bool:
        forms = np.flatnonzero(stems == term_of.get(word, len(term_of)))
        shortest = forms[np.argsort(phrases.lengths[forms], kind="stable")[:1]].tolist()
        return any(speller.surface_form([(1, form)]).phraseness > PRESENTABLE for form in shortest)

    return list(filter(is_presentable, words))


def _fragments(forms: Sequence[SurfaceForm], matches: Sequence[Match]) -> set[tuple[object, ...]]:
    """The phrases that are mostly part of longer ones."""
    coverage = {form.parts: match.coverage for form, match in zip(forms, matches, strict=True)}
    wholes = (form.parts for form in forms if form.phraseness > PRESENTABLE or is_town(form.text))
    return {
        piece
        for whole in wholes
        for length in range(1, len(whole))
        for piece in (whole[start : start + length] for start in range(len(whole) - length + 1))
        if piece in coverage and coverage[whole] >= _FRAGMENT * coverage[piece]
    }
