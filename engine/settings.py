"""The methods and their settings, declared once for the Regroup form, `--set` and the docs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from docgrove.engine.records import Recipe, Value
from docgrove.engine.runtime.errors import WrongCall


@dataclass(frozen=True, slots=True)
class Setting:
    key: str
    caption: str
    help: str
    # An "amount" of documents is a count when an int, and a share of them all when a float.
    kind: Literal["choice", "whole", "number", "amount"]
    # None leaves it to Docgrove.
    default: Value = None
    # For the kinds that take a number, the words that may stand in its place.
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = 1_000_000_000
    # Another setting, and the values of it under which this one acts. The first is implied.
    needs: tuple[str, tuple[str, ...]] | None = None

    @property
    def accepts(self) -> str:
        """What it takes, in words."""
        numbers = {
            "choice": [],
            "whole": [f"a whole number from {self.low:g}"],
            "number": [f"a number from {self.low:g} to {self.high:g}"],
            "amount": ["a number of documents", "a share such as 0.5"],
        }
        return _either([*numbers[self.kind], *self.choices])


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    caption: str
    help: str
    settings: tuple[Setting, ...] = ()


def _choice(key: str, caption: str, help: str, *choices: str) -> Setting:
    return Setting(key, caption, help, "choice", choices[0], choices)


# fmt: off
_WITH_CONCEPTS = ("concepts", ("add", "replace", "only"))
_WORDS = (
    _choice("stemmer", "Stemmer", "How the forms of a word are joined.",
            "snowball", "porter", "wordnet", "none"),
    Setting("min_df", "Fewest documents", "Drop words in fewer documents than this.", "amount"),
    Setting("max_df", "Most documents", "Drop words in more documents than this.", "amount"),
    Setting("min_tf", "Fewest uses", "Drop words used less often than this.", "whole", low=1),
    Setting("max_tf", "Most uses", "Drop words used more often than this.", "whole", low=1),
)
_WEIGHTING = _choice("weighting", "Weighting", "How much a word counts in a document.",
                     "sublinear", "tfidf", "tf", "binary")
_ONTOLOGY = (
    _choice("concepts", "Concepts", "Use WordNet's concepts beside words, in their place or alone.",
            "none", "add", "replace", "only"),
    Setting("senses", "Word senses", "Which of a word's concepts count.",
            "choice", "context", ("context", "first", "all"), needs=_WITH_CONCEPTS),
    Setting("hypernyms", "Broader concepts", "How many levels of broader concepts count too.",
            "whole", 0, ("all",), needs=_WITH_CONCEPTS),
    _choice("term_similarity", "Similar words", "Let a word count towards the words like it.",
            "none", "wordnet", "corpus"),
)
_TEXT = (*_WORDS, _WEIGHTING, *_ONTOLOGY)
_DISTANCE = _choice("distance", "Distance", "How far apart two documents are.",
                    "cosine", "euclidean", "manhattan", "chebyshev", "minkowski", "hamming")
_POWER = Setting("p", "Minkowski power", "1 is the Manhattan distance, and 2 the Euclidean.",
                 "number", 3.0, low=1, high=20, needs=("distance", ("minkowski",)))
_GAMMA = Setting("gamma", "Evenness", "The higher, the more evenly a group weighs its words.",
                 "number", low=0.001, high=1000)
_RADIUS = Setting("threshold", "Radius", "The widest that a first, small cluster may be.",
                  "number", 0.6, low=0.1, high=1)
_ANY_DISTANCE = (_DISTANCE, _POWER, *_TEXT)

METHODS = (
    Method("auto", "Automatic", "Finds the topics and how many there are.", _TEXT),
    Method("kmeans", "K-means", "Compact groups of about equal size.",
           (replace(_DISTANCE, choices=("cosine", "euclidean")), *_TEXT)),
    Method("bisecting", "Bisecting k-means", "Halves the loosest group, again and again.", _TEXT),
    Method("birch", "BIRCH", "Sums up the library in one pass, then joins the summaries.",
           (_RADIUS, *_TEXT)),
    Method("kmedoids", "K-medoids", "Builds each group round one real document.", _ANY_DISTANCE),
    Method("single", "Single linkage", "Follows chains of close documents.", _ANY_DISTANCE),
    Method("complete", "Complete linkage", "Keeps all of a group close together.", _ANY_DISTANCE),
    Method("average", "Average linkage", "Joins the groups closest on average.", _ANY_DISTANCE),
    Method("cocluster", "Co-clustering", "Groups documents and words together.", _TEXT),
    Method("subspace", "Subspace k-means", "Each group weighs the words in its own way.",
           (_GAMMA, *_TEXT)),
    Method("c3m", "Cover coefficient", "Many small groups, kept up as files come and go.", _TEXT),
    Method("binary", "Binary k-means", "Looks only at which words a document has.",
           (replace(_DISTANCE, choices=("cosine", "euclidean", "hamming")), *_WORDS, *_ONTOLOGY)),
    Method("kmodes", "K-modes", "By sender, list, format, year and language: the commonest.",
           (replace(_DISTANCE, default="hamming", choices=("hamming",)),)),
    Method("khistograms", "K-histograms", "By the same details: how often each value occurs."),
    Method("kdistributions", "K-distributions", "By the same details: how likely each value is."),
)
SORT_METHODS = (
    Method("auto", "Automatic", "Learns from the examples and from the library's own topics."),
    Method("em", "EM with filters", "Naive Bayes on the most telling words, trained in rounds."),
    Method("seeded-kmeans", "Seeded k-means", "K-means started from the examples."),
)
# fmt: on
SETTINGS = {setting.key: setting for setting in (*_ANY_DISTANCE, _GAMMA, _RADIUS)}


def value(settings: Mapping[str, Value], key: str) -> Value:
    """What the user set, or else the declared default."""
    return settings.get(key, SETTINGS[key].default)


def number(settings: Mapping[str, Value], key: str) -> float:
    """The value of a setting of the kind "number"."""
    return float(str(value(settings, key)))


def make_recipe(method: str, groups: int | None, given: Mapping[str, object]) -> Recipe:
    """Checks what was typed. A value of None or "" counts as not given."""
    chosen = _method(method, METHODS, "sorts into taught groups: use it with `sort`")
    if groups is not None and groups < 1:
        raise WrongCall(f"The number of groups must be at least 1, not {groups}.")
    settings: dict[str, Value] = {}
    for key, typed in given.items():
        if typed is not None and typed != "":
            setting = _setting(chosen, key.strip().lower().replace("-", "_"))
            settings[setting.key] = _parse(setting, str(typed).strip().lower(), chosen)
    _meet_needs(settings)
    _check_order(settings, "min_df", "max_df")
    _check_order(settings, "min_tf", "max_tf")
    return Recipe(chosen.name, groups, settings)


def sort_method(name: str) -> str:
    """Checks the name of a method for `sort`."""
    return _method(name, SORT_METHODS, "finds groups by itself: use it with `regroup`").name


def _method(name: str, offered: Sequence[Method], if_misplaced: str) -> Method:
    wanted = name.strip().lower()
    for method in offered:
        if method.name == wanted:
            return method
    if any(method.name == wanted for method in (*METHODS, *SORT_METHODS)):
        raise WrongCall(f"The method {wanted} {if_misplaced}.")
    names = _either([method.name for method in offered])
    raise WrongCall(f'There is no method "{name}". Choose {names}.')


def _setting(method: Method, key: str) -> Setting:
    for setting in method.settings:
        if setting.key == key:
            return setting
    keys = ", ".join(setting.key for setting in method.settings) or "none"
    raise WrongCall(f'The method {method.name} has no setting "{key}". It has {keys}.')


def _parse(setting: Setting, text: str, method: Method) -> Value:
    parsed = text if text in setting.choices else _number(setting, text)
    if parsed is None:
        raise WrongCall(f'For {method.name}, {setting.key} takes {setting.accepts}, not "{text}".')
    return parsed


def _number(setting: Setting, text: str) -> int | float | None:
    try:
        figure = float(text)
    except ValueError:
        return None
    if setting.kind == "choice" or math.isnan(figure) or not setting.low <= figure <= setting.high:
        return None
    # As in scikit-learn, "1" is one document and "1.0" is all of them.
    is_share = setting.kind == "amount" and figure <= 1 and not text.isdigit()
    if setting.kind == "number" or is_share:
        return figure
    return int(figure) if figure.is_integer() else None


def _meet_needs(settings: dict[str, Value]) -> None:
    for key, chosen in list(settings.items()):
        if needs := SETTINGS[key].needs:
            other, enabling = needs
            enabled = settings.setdefault(other, enabling[0]) in enabling
            if not enabled and chosen != SETTINGS[key].default:
                raise WrongCall(f"The setting {key} needs {other} to be {_either(enabling)}.")


def _check_order(settings: Mapping[str, Value], floor: str, ceiling: str) -> None:
    low, high = settings.get(floor), settings.get(ceiling)
    if high == 0:
        raise WrongCall(f"A {ceiling} of 0 leaves no words.")
    # A count and a share cannot be compared before the documents are known.
    if isinstance(low, int | float) and isinstance(high, type(low)) and low > high:
        raise WrongCall(f"{floor} ({low}) is above {ceiling} ({high}), which leaves no words.")


def _either(options: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))
