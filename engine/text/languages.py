"""Each language's stop words and stems, and the language of each document."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import compress, count

import numpy as np
import Stemmer

from docgrove.engine.text.corpus import Corpus, blocks, for_each
from docgrove.engine.text.words import fold, fold_all, is_unspaced

# ISO 639-1 code -> Snowball's algorithm. On a tie the earlier language wins.
# fmt: off
_LANGUAGES = {
    "en": "english", "de": "german", "fr": "french", "es": "spanish", "it": "italian",
    "pt": "portuguese", "nl": "dutch", "sv": "swedish", "da": "danish", "no": "norwegian",
    "fi": "finnish", "pl": "polish", "cs": "czech", "hu": "hungarian", "ro": "romanian",
    "ca": "catalan", "tr": "turkish", "el": "greek", "ru": "russian", "ar": "arabic",
    "hi": "hindi", "fa": "persian", "uk": None, "bg": None, "he": None, "ko": None,
    "zh": None, "ja": None,
}
# fmt: on
# The index stores a language as its place here, so a new one goes at the end.
CODES = list(_LANGUAGES)
UNSPACED = ("zh", "ja")

# The published lists were made for web search, and hold words that people file things under.
_SUBJECTS = {
    "en": """bill computer fire home homepage index information interest interests invention keys
    microsoft mill mine mug net netscape novel order orders research ring room rooms section shed
    shell site state states system test text value web webpage website wells work world""",
    "de": "gott mensch menschen ordnung recht rechte",
    "es": "empleo estado estados pais poder trabajo trabajar valor",
    "fr": "droite etat force parole valeur",
    "it": "casa consiglio governo lavoro ministro paese vita",
    "pt": "estado grupo poder sistema trabalho trabalhar valor viagem",
}
# The English list also holds every country code, which would cost "AI", "TV" and "UK".
_SHORT_ENGLISH = """ah am an as at be by cc co do eg et ex fw go he hi ie if in is it ll me mr ms
my no of oh ok on or pm pp re so st th to up us ve vs we"""
# What an apostrophe leaves of a verb, and the list lacks.
_CLIPPED = ("ain", "hadn", "mightn", "mustn", "needn", "shan")
# English turns up in quotations and titles in every language.
_BORROWED = "the and of to for with from that this you your is are in on it"
_PARTICLES = "的了是在和也就都而及与與着或吗嗎呢吧啊很我你他她它们們这這那个個把被"

# A document leaves the library's main language only on clear evidence.
_LEAST_HITS = 2
_LEAST_SHARE = 0.12
_LEAD = 1.25
# A form has few sentences, and so a low share. It needs this many different words, and this lead.
_FORM_WORDS, _FORM_LEAD = 5, 2


@cache
def stop_words(language: str) -> frozenset[str]:
    """In the form that `fold` gives. Chinese and Japanese text uses English ones as well."""
    if language in UNSPACED:
        return _listed("zh") | _listed("ja") | _listed("en")
    return _listed(language) | frozenset(_BORROWED.split())


def stemmer(language: str) -> Callable[[str], str]:
    """Snowball's stem of a word in any case, folded. Not to be shared between threads."""
    snowball = _snowball(language)
    return (lambda word: fold(snowball.stemWord(word.lower()))) if snowball else fold


def stem_all(words: Iterable[str], language: str) -> list[str]:
    """The same for a vocabulary, in half the time."""
    snowball = _snowball(language)
    return fold_all(snowball.stemWords(map(str.lower, words)) if snowball else words)


def _snowball(language: str) -> "Stemmer.Stemmer | None":
    algorithm = "english" if language in UNSPACED else _LANGUAGES.get(language)
    return Stemmer.Stemmer(algorithm, maxCacheSize=0) if algorithm else None


def is_particle(character: str) -> bool:
    """Whether a Chinese or Japanese character serves the grammar, and names nothing."""
    return _is_hiragana(character) or character in _PARTICLES


def detect_languages(corpus: Corpus, usual: str | None = None) -> list[str]:
    """By each row's stop words. A row with too few to tell is in the corpus's usual language."""
    # Like the stop words, it is slow to import, and a search needs only the stemmers.
    from scipy.sparse import csr_array

    signs = _signs(corpus)
    hits = np.zeros((len(corpus), signs.shape[1]), dtype=np.float32)
    for rows, tokens, offsets in blocks(corpus.offsets):
        words = corpus.tokens[tokens]
        shape = (len(offsets) - 1, len(corpus.words))
        hits[rows] = csr_array((np.ones(len(words), np.float32), words, offsets), shape) @ signs
    hits, lengths = hits[:, :-1], hits[:, -1]
    # Japanese shares most characters with Chinese; its own syllables give it away.
    chinese, japanese = hits[:, CODES.index("zh")], hits[:, CODES.index("ja")]
    japanese += np.where(japanese > 0.1 * chinese, chinese, 0)
    best, most = hits.argmax(axis=1), hits.max(axis=1)
    clear = (most >= _LEAST_HITS) & (most >= _LEAST_SHARE * lengths)
    main = CODES.index(usual) if usual else np.bincount(best[clear], minlength=1).argmax()
    for row in np.flatnonzero(~clear & (most >= _FORM_WORDS) & (most > _FORM_LEAD * hits[:, main])):
        words = np.unique(corpus.tokens[slice(*corpus.offsets[row : row + 2])])
        different = signs[words].sum(axis=0)
        clear[row] = different[best[row]] >= max(_FORM_WORDS, _FORM_LEAD * different[main])
    return [CODES[code] for code in np.where(clear & (most > _LEAD * hits[:, main]), best, main)]


def _signs(corpus: Corpus) -> np.ndarray:
    """Words by languages: 1 where the word speaks for the language. A last column counts words."""
    speakers = _speakers()
    signs = np.zeros((len(corpus.words), len(CODES) + 1), dtype=np.float32)
    words = corpus.words
    signs[:, -1] = for_each(str.isalpha, words)
    folded, is_single = fold_all(words), for_each(len, words, int) == 1
    for index in compress(count(), map(speakers.__contains__, folded)):
        signs[index, speakers[folded[index]]] = not is_single[index]
    for index in np.flatnonzero(is_single).tolist():
        if is_unspaced(words[index]):
            signs[index, CODES.index("ja" if "ぁ" <= words[index] <= "ヿ" else "zh")] = 1
    return signs


@cache
def _speakers() -> dict[str, list[int]]:
    speakers: dict[str, list[int]] = {}
    for code, language in enumerate(CODES):
        if language not in UNSPACED:
            for word in _listed(language):
                speakers.setdefault(word, []).append(code)
    return speakers


@cache
def _listed(language: str) -> frozenset[str]:
    import stopwordsiso

    words = set(fold_all(stopwordsiso.stopwords(language)))
    if language == "en":
        words = {word for word in words if len(word) > 2} | {*_SHORT_ENGLISH.split(), *_CLIPPED}
    return frozenset(words.difference(_SUBJECTS.get(language, "").split()))


def _is_hiragana(character: str) -> bool:
    return "ぁ" <= character <= "ゟ"
