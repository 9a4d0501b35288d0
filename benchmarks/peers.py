"""The same job done plainly with the same libraries, to time Docgrove against."""

import email
import email.policy
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import files_of, scratch


@dataclass(frozen=True, slots=True)
class PlainSeconds:
    parsing: float
    whoosh: float
    grouping: float

    @property
    def total(self) -> float:
        return self.parsing + self.whoosh + self.grouping


def plain_pipeline(folder: Path, groups: int) -> PlainSeconds:
    """The standard mail parser, Whoosh's own writer, and scikit-learn's TF-IDF and k-means.

    Imports are not timed, and it finds no number of groups, subgroups or labels.
    """
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer
    from whoosh import fields, index

    start = time.perf_counter()
    messages = [(path, *_subject_and_body(path)) for path in files_of(folder)]
    parsed = time.perf_counter()
    with scratch() as place:
        schema = fields.Schema(path=fields.ID(stored=True), title=fields.TEXT, body=fields.TEXT)
        writer = index.create_in(place, schema).writer()
        for path, subject, body in messages:
            writer.add_document(path=str(path), title=subject, body=body)
        writer.commit()
        indexed = time.perf_counter()
        texts = [f"{subject}\n{body}" for _, subject, body in messages]
        vectors = TfidfVectorizer(stop_words="english", min_df=3).fit_transform(texts)
        KMeans(groups, random_state=0).fit(vectors)
        return PlainSeconds(parsed - start, indexed - parsed, time.perf_counter() - indexed)


def _subject_and_body(path: Path) -> tuple[str, str]:
    # The quicker of the parser's two policies.
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.compat32)
    parts = (part.get_payload(decode=True) or b"" for part in message.walk())
    return str(message["subject"] or ""), b"\n".join(parts).decode("latin-1")
