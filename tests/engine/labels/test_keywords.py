from docgrove.engine.labels.keywords import presentable
from tests.filing import terms_of


def test_only_words_that_say_something_are_given_as_reasons():
    terms, _ = terms_of("Mike, Nr. 4, func: quickly, it is the kayak on the river, in tmux.")
    assert presentable(terms, terms.spellings) == ["kayak", "river", "tmux"]
