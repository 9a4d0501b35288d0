"""The phrases that set a group apart, in its documents' openings and in their text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from docgrove.engine.labels.grammar import PRESENTABLE
from docgrove.engine.labels.phrases import MOST_CHARACTERS, Flags, find_phrases
from docgrove.engine.labels.ranking import MOST, Agreement, Choice, Match, totals_of
from docgrove.engine.labels.sampling import Sample, draw_sample
from docgrove.engine.labels.surface_forms import Speller, SurfaceForm
from docgrove.engine.text.languages import stemmer
from docgrove.engine.text.terms import Terms
from docgrove.engine.text.words import fold

_FEWEST, _MOST = 14, 26
# A phrase is a fragment if a longer one accounts for this much of it: "Hat" in "Red Hat".
_FRAGMENT, _FRAGMENT_PRIOR = 0.7, 0.3
# A name says more than a word does if much of the group has it, and else is a mere instance.
_NAME_PRIOR, _INSTANCE_PRIOR, _FOREIGN_PRIOR = 1.1, 0.85, 0.55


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
        self._uses, self._phrase_of, self._names = uses.tocsc(), phrases.phrase_of, terms.names
        self._by_form = totals_of(sample, self._uses)
        self._term_of, self._lengths = terms.token_terms[phrases.starts], phrases.lengths

    def of(self, node: int) -> list[Keyword]:
        """The best first. A bigger group gets more of them."""
        count = np.clip(3 * len(self._sample.of(node)[0]) ** 0.5, _FEWEST, _MOST)
        matches = self._agreement.best(node, int(count))
        forms = list(self._surface_forms(node, matches))
        fragments, language = _fragments(forms, matches), self._sample.language(node)
        keywords = []
        for form, match in zip(forms, matches, strict=True):
            prior = form.phraseness * (_FRAGMENT_PRIOR if form.parts in fragments else 1)
            is_name = form.is_name and prior > PRESENTABLE
            holders = partial(self._agreement.holders, match.feature)
            spread = self._sample.spread(node, holders()) if is_name else None
            weight = 1 if form.language == language else _FOREIGN_PRIOR
            if spread:
                weight = _NAME_PRIOR if spread.inside >= 1 - MOST else _INSTANCE_PRIOR
            # Kappa is content with a word that only this group has. A label should fit all of it.
            weight *= min(0.3 + match.coverage, 1) ** 0.4
            choice = Choice(
                form.text,
                form.language,
                match.kappa * prior * weight,
                match.coverage,
                is_name=is_name,
                is_phrase=True,
                is_presentable=prior > PRESENTABLE,
                spread=spread if spread and spread.inside >= MOST else None,
                holders=holders,
            )
            keywords.append(Keyword(choice, form))
        return sorted(keywords, key=lambda keyword: -keyword.choice.score)

    def usage(self, word: str, rows: Flags) -> tuple[float, SurfaceForm | None]:
        """The share of the marked rows that use a word, and how they write it."""
        language = self._sample.languages[np.bincount(self._sample.language_of[rows]).argmax()]
        places = {bisect_left(self._names, s): s for s in (stemmer(language)(word), fold(word))}
        terms = [term for term, stem in places.items() if self._names[term : term + 1] == [stem]]
        forms = np.flatnonzero(np.isin(self._term_of, terms))
        forms = forms[self._lengths[forms] == self._lengths[forms].min(initial=MOST_CHARACTERS)]
        users = rows @ self._uses[:, forms].sign()
        counted = sorted(zip(users[users > 0].tolist(), forms[users > 0].tolist(), strict=True))
        form = self._speller.surface_form(counted[::-1]) if counted else None
        return users.sum() / rows.sum(), form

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
    keywords, rows = Keywords(terms, sample), np.ones(len(sample.rows), np.bool_)
    forms = {word: keywords.usage(word, rows)[1] for word in words}
    return [word for word, form in forms.items() if form and form.phraseness > PRESENTABLE]


def _fragments(forms: Sequence[SurfaceForm], matches: Sequence[Match]) -> set[tuple[object, ...]]:
    """The phrases that are mostly part of longer ones."""
    coverage = {form.parts: match.coverage for form, match in zip(forms, matches, strict=True)}
    wholes = (form.parts for form in forms if form.phraseness > PRESENTABLE or form.text.istitle())
    return {
        piece
        for whole in wholes
        for length in range(1, len(whole))
        for piece in (whole[start : start + length] for start in range(len(whole) - length + 1))
        if piece in coverage and coverage[whole] >= _FRAGMENT * coverage[piece]
    }
