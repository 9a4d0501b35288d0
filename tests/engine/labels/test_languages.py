import pytest

from docgrove.engine.ontology.subjects import translations
from docgrove.engine.text.languages import stop_words
from tests.filing import file_away

TEXTS = {
    "de": {
        "Steuererklärung": [
            "Die Steuererklärung muss bis zum Sommer bei dem Amt sein, und sie ist nicht schwer.",
            "Wer seine Steuererklärung zu spät abgibt, der muss mit einer Strafe rechnen.",
            "Für die Steuererklärung braucht man alle Belege, die man im Jahr gesammelt hat.",
        ],
        "EU-Kommission": [
            "Die EU-Kommission hat am Montag einen Plan vorgelegt, der nicht allen gefällt.",
            "Nach der Sitzung wollte die EU-Kommission dazu noch nichts sagen.",
            "Auch von der EU-Kommission kam am Montag eine scharfe Rüge.",
        ],
    },
    "fr": {
        "Déclaration d'impôts": [
            "La déclaration d'impôts doit être envoyée avant la fin du printemps.",
            "Nous avons reçu votre déclaration d’impôts, et elle est complète.",
            "Pour une déclaration d'impôts, il faut garder tous les reçus.",
        ],
        "Pommes de terre": [
            "Les pommes de terre sont cuites dans une grande casserole.",
            "Il faut planter des pommes de terre quand le sol est chaud.",
            "Avec les pommes de terre, nous avons fait une purée.",
        ],
    },
    "es": {
        "Cambio climático": [
            "El cambio climático es una amenaza para las costas del sur.",
            "Los científicos dicen que el cambio climático se acelera.",
            "Contra el cambio climático no hay una sola receta.",
        ],
        "Hipoteca": [
            "La hipoteca se paga en el banco durante los primeros días.",
            "Para pedir una hipoteca hay que tener un sueldo fijo.",
            "Con la hipoteca que firmamos, la casa ya es nuestra.",
        ],
    },
    "zh": {
        "机器学习": [
            "机器学习需要大量数据。研究人员用机器学习识别图片。",
            "这门课介绍机器学习方法，学生通过机器学习完成作业。",
            "公司把机器学习应用于推荐。机器学习改变了行业。",
        ],
        "足球": [
            "昨晚的足球很精彩。孩子们喜欢踢足球。",
            "足球是世界第一运动，看足球让人兴奋。",
            "学校成立足球队，每周练习足球。",
        ],
    },
    "ja": {
        "確定申告": [
            "確定申告は三月までに行います。初めての確定申告は難しい。",
            "領収書を集めて確定申告をしました。確定申告が終わった。",
            "税務署で確定申告について聞いた。確定申告には印鑑がいる。",
        ],
        "スマートフォン": [
            "新しいスマートフォンを買いました。スマートフォンは軽い。",
            "スマートフォンの電池が切れた。母もスマートフォンを使う。",
            "駅でスマートフォンをなくした。スマートフォンが戻った。",
        ],
    },
}


@pytest.mark.parametrize("language", TEXTS)
def test_each_language_gets_phrase_labels(language):
    labels = file_away(TEXTS[language]).labels()
    assert [label.text for label in labels.values()] == list(labels)


def test_each_language_of_a_mixed_library_names_its_own_groups():
    groups = {name: texts for each in TEXTS.values() for name, texts in each.items()}
    assert file_away(groups).names() == {name: name for name in groups}


def test_english_that_quotes_german_takes_none_of_its_stop_words():
    english = [
        f"It was {n} when they told us that it would be the war, und nicht, und nicht, as it was."
        for n in range(3)
    ]
    label = file_away({"a": english, **TEXTS["de"]}).labels()["a"]
    assert label.text == "War"
    assert not set(" ".join(label.keywords).split()) & stop_words("de") - {"war"}


def test_a_group_is_named_in_its_main_language():
    german = [f"Es ist nicht so, und es war auch nicht {n}." for n in range(4)]
    english = [f"It is the kayak, and it was the kayak that we had, {n}." for n in range(4)]
    mixed = [*TEXTS["de"]["Steuererklärung"], *german, *english]
    assert file_away({"a": mixed, **TEXTS["fr"]}).names()["a"].startswith("Steuererklärung")


def test_a_german_noun_loses_the_ending_of_its_case():
    texts = [f"Es ist mit den Kindern nicht so, und auch nicht {n}." for n in range(4)]
    texts += [f"Die Kinder sind nicht da, und sie waren es auch nicht {n}." for n in range(2)]
    assert file_away({"a": texts, **TEXTS["fr"]}).names()["a"] == "Kinder"


def test_an_article_shows_which_word_is_the_noun():
    texts = [f"Es urgente, y es muy urgente, con la hipoteca y con los {n}." for n in range(4)]
    assert file_away({"a": texts, **TEXTS["de"]}).names()["a"] == "Hipoteca"


def test_a_piece_that_two_unspaced_words_share_is_no_word():
    phones = TEXTS["ja"]["スマートフォン"]
    watches = [text.replace("フォン", "ウォッチ") for text in phones]
    label = file_away({"a": phones + watches, **TEXTS["fr"]}).labels()["a"]
    assert "スマート" not in (label.text, *label.keywords)
    assert "スマートフォン" in label.keywords


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Sehr geehrter Herr Roth, das ist die Rechnung Nr. {} für Sie.", "Rechnungen"),
        ("Das ist der Kontoauszug Nr. {} für Sie, und er ist aus 38100 Zorbach.", "Kontoauszüge"),
        ("Voici la facture {}, et nous vous remercions de la payer.", "Factures"),
        ("Esta es la nómina {}, y es la que se paga con el mes.", "Nóminas"),
        ("Dit is de factuur {}, en die is niet voor u.", "Facturen"),
    ],
)
def test_paperwork_is_named_by_its_kind_in_its_own_language(text, label):
    named = file_away({"a": [text.format(n) for n in range(4)], **TEXTS["zh"]}).labels()["a"]
    assert (named.text, named.concept.split(" > ")[0]) == (label, "paperwork")
    assert not {"Herr", "Nr", "Zorbach"} & set(" ".join(named.keywords).split())


def test_a_broad_group_is_named_by_a_subject_that_its_text_never_names():
    words = ["Konzern und Umsatz", "Börse und Aktie", "Branche und Gewinn", "Konjunktur und Börse"]
    texts = [f"Es ist nicht so, dass wir über {each} nichts wissen." for each in words]
    assert file_away({"a": texts, **TEXTS["fr"]}).names()["a"] == "Wirtschaft"


@pytest.mark.parametrize("language", ["de", "es", "fr", "it", "ja", "nl", "pt", "zh"])
def test_every_translation_names_a_concept_and_has_cues(language):
    assert len(translations(language)) > 40
    assert all(concept.synonyms for concept in translations(language).values())
