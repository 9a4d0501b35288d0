import random
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

from docgrove.engine.cluster.hierarchy import MAX_LEAF_SIZE
from docgrove.engine.settings import METHODS
from tests.writing import SUBJECTS, message, posts, prose

FOUR = sorted(SUBJECTS)
DISCLAIMER = (
    "\nThis message is confidential and meant solely for the named recipient. If it reached you "
    "in error, notify Harbottle Legal Partners and destroy every copy without delay.\n"
)


def essays(each=10, subjects=FOUR):
    return {f"{subject}-{n}": prose(subject, n) for subject in subjects for n in range(each)}


def jumble(words, glue, seed, space=" ", length=40):
    rng = random.Random(f"{words} {seed}")
    pairs = ((rng.choice(glue.split()), rng.choice(words.split())) for _ in range(length))
    return space.join(word for pair in pairs for word in pair)


def shape(tree, key):
    return sorted((g.label, g.keywords, sorted(map(key, g.members()))) for g in tree.walk())


def test_it_finds_the_subjects_and_their_number(pile):
    files = pile(essays())
    tree = files.fit().tree
    assert (files.kinds(tree.groups), tree.unsorted) == (FOUR, ())


def test_a_larger_number_of_groups_divides_the_subject_that_has_parts(pile):
    kinds = {"loaves": "rye spelt crumb", "cakes": "icing sponge cherry"}
    mixed = {
        f"{kind}-{n}": f"{prose('baking', f'{kind} {n}')} {jumble(words, 'the and', n, length=6)}"
        for kind, words in kinds.items()
        for n in range(12)
    }
    files = pile(essays(12, ["tax", "football"]) | mixed)
    assert files.kinds(files.fit(groups=4).tree.groups) == ["cakes", "football", "loaves", "tax"]


def test_small_subjects_stand_beside_a_large_one(pile):
    files = pile(essays(60, ["tax"]) | essays(6, ["baking", "astronomy"]))
    assert files.kinds(files.fit().tree.groups) == ["astronomy", "baking", "tax"]


@pytest.mark.parametrize("groups", [None, 1, 2, 5])
@pytest.mark.parametrize(
    "texts",
    [
        [],
        [prose("tax", 0)],
        [prose("tax", 0), prose("baking", 0)],
        [prose("tax", 0), prose("tax", 1), prose("baking", 0)],
        [prose("tax", 0)] * 7,
        [f"Invoice {number} is due" for number in range(70)],
        ["?!", "-- ... --"],
        ["the and of", "12 34", "of the"],
    ],
    ids=["none", "one", "two", "three", "identical", "same terms", "no words", "no terms"],
)
def test_every_document_is_placed_once_however_little_there_is(pile, texts, groups):
    files = pile({f"file-{number}": text for number, text in enumerate(texts)})
    tree = files.fit(groups=groups).tree
    assert sorted(tree.members()) == sorted(files.names)
    assert all(group.label and group.size for group in tree.walk())
    if groups:
        distinct = {text for text in texts if any(map(str.isalnum, text))}
        assert len(tree.groups) == min(groups, len(distinct))


def test_three_documents_are_together_where_they_share_a_subject(pile):
    files = pile(essays(2, ["tax"]) | essays(1, ["baking"]))
    assert files.kinds(files.fit().tree.groups) == ["baking", "tax"]


def test_documents_that_all_say_the_same_are_one_group(pile):
    tree = pile({f"bill-{n}": f"Invoice {n} is due" for n in range(70)}).fit().tree
    assert [group.size for group in tree.walk()] == [70]


def test_the_order_and_names_of_the_files_change_nothing(pile):
    texts = list(essays(30).values())
    shapes = []
    for seed in range(2):
        random.Random(seed).shuffle(texts)
        named = {f"{seed}x{number}": text for number, text in enumerate(texts)}
        files = pile(named)
        shapes.append(shape(files.fit().tree, {files.ids[n]: t for n, t in named.items()}.get))
    assert shapes[0] == shapes[1]


def test_copies_join_their_original_and_found_no_topic(pile):
    files = pile(essays() | {f"tax-copy{n}": prose("tax", 0) for n in range(80)})
    tree = files.fit().tree
    assert files.kinds(tree.walk()) == FOUR


def test_a_thread_stays_in_one_group_though_it_wanders(pile):
    thread = {
        "talk-0.eml": message("Plans", prose("tax", 50), "a"),
        "talk-1.eml": message("Re: Plans", prose("baking", 50), "b", "a"),
        "talk-2.eml": message("Re: Plans", prose("tax", 51), "c", "b"),
    }
    files = pile(essays() | thread)
    for method in ("auto", "kmeans"):
        tree = files.fit(method=method, groups=4).tree
        assert files.kinds(tree.groups) == ["astronomy", "baking", "football", "talk tax"]


def test_a_disclaimer_in_most_documents_changes_no_group_or_label(pile):
    plain = essays()
    signed = {name: text + DISCLAIMER * (name[-1] < "8") for name, text in plain.items()}
    first, second = (shape(p.fit().tree, p.names.get) for p in (pile(plain), pile(signed)))
    assert first == second


def test_a_few_documents_in_another_language_take_one_place_at_the_top(pile):
    words = "Tomaten Beet Kompost Samen Ernte Gurken Dünger Schnecken Rosen Hecke Rasen Spaten"
    german = {f"garten-{n}": jumble(words, "der die das und mit für", n) for n in range(10)}
    files = pile(essays(60) | german)
    assert files.kinds(files.fit().tree.groups) == sorted([*FOUR, "garten"])


def test_two_languages_each_get_their_own_topics(pile):
    german = {
        "garten": "Tomaten Beet Kompost Samen Ernte Gurken Dünger Schnecken Rosen Hecke Rasen",
        "auto": "Motor Bremse Reifen Werkstatt Kupplung Getriebe Benzin Auspuff Lenkrad Batterie",
    }
    glue = "der die das und mit für nicht eine auch"
    texts = {f"{k}-{n}": jumble(words, glue, n) for k, words in german.items() for n in range(10)}
    files = pile(essays(10, ["tax", "baking"]) | texts)
    tree = files.fit().tree
    assert files.kinds(tree.groups) == ["auto", "baking", "garten", "tax"]
    shown = " ".join(word for g in tree.groups for word in (g.label, *g.keywords)).lower().split()
    assert not {*glue.split(), "the", "with", "this"} & set(shown)


@pytest.mark.parametrize(
    ("glue", "food", "money"),
    [
        (
            "的 了 是 在 和",
            "米饭 面条 饺子 豆腐 酱油 厨房 蔬菜 鸡肉",
            "银行 股票 利率 贷款 投资 基金 保险 汇率",
        ),
        (
            "の は を に が",
            "寿司 味噌 醤油 野菜 料理 台所 豆腐 弁当",
            "銀行 株式 金利 投資 保険 為替 融資 預金",
        ),
    ],
    ids=["Chinese", "Japanese"],
)
def test_text_without_spaces_is_grouped_by_subject(pile, glue, food, money):
    subjects = {"food": food, "money": money}
    files = pile(
        {f"{k}-{n}": jumble(w, glue, n, "") for k, w in subjects.items() for n in range(9)}
    )
    tree = files.fit().tree
    assert files.kinds(tree.groups) == ["food", "money"]
    assert all(group.keywords[0][:2] in f"{food} {money}".split() for group in tree.groups)


def test_papers_are_grouped_by_subject_and_not_by_journal(pile):
    journals = [
        "Annals of Applied Inquiry, published quarterly by Northgate Academic Press, Leiden. "
        "Licensed under the Northgate open scholarship terms, which permit reuse with credit.",
        "Proceedings of the Royal Meridian Society, printed for subscribers by Fenwick House. "
        "All rights reserved, and no reproduction is allowed without written permission.",
    ]
    papers = {
        f"{subject}-{n}": "".join(
            f"{journals[n % 2]}\n\n{prose(subject, f'{n} {page}', 30)}\n" for page in range(4)
        )
        for subject in FOUR
        for n in range(8)
    }
    files = pile(papers)
    tree = files.fit().tree
    assert files.kinds(tree.groups) == FOUR
    assert not {"Northgate", "Fenwick"} & {word for g in tree.groups for word in g.keywords}


def test_newsletters_and_receipts_gather_by_sender_and_bury_no_personal_mail(pile):
    mail, bulk = {}, "List-Unsubscribe: <mailto:leave@example.org>"
    for n in range(45):
        for sender in ("digest", "gazette"):
            body = f"Your {sender}. {prose(FOUR[n % 4], f'{sender} {n}', 40)}"
            mail[f"{sender}-{n}.eml"] = message(
                f"The {sender}, issue {n}", body, sender=f"{sender}@example.org", more=bulk
            )
        order = (
            f"Thank you for your order {n}. Item: {jumble(SUBJECTS['baking'], 'x', n, length=2)}"
        )
        mail[f"shop-{n}.eml"] = message(f"Receipt {n}", order, sender="no-reply@shop.example")
    for subject in ("tax", "football"):
        for n in range(6):
            mail[f"{subject}-{n}.eml"] = message(f"{subject} {n}", prose(subject, n))
    files = pile(mail)
    assert files.kinds(files.fit().tree.groups) == ["digest", "football", "gazette", "shop", "tax"]


def test_far_more_groups_than_documents_gives_one_for_each(pile):
    files = pile(essays(2))
    assert len(files.fit(groups=10**20).tree.groups) == len(files.ids)


def test_large_groups_nest_until_each_leaf_is_small_enough_to_read(pile):
    files = pile(essays(120, ["tax", "baking"]))
    fit = files.fit(groups=2)
    assert max(len(group.documents) for group in fit.tree.walk()) <= MAX_LEAF_SIZE
    assert all(len(group.children) != 1 for group in fit.tree.walk())
    for group in fit.tree.walk():
        typicality = [fit.typicality[id_] for id_ in group.documents]
        assert typicality == sorted(typicality, reverse=True)


@pytest.mark.parametrize("method", [method.name for method in METHODS])
def test_every_method_gives_exactly_the_groups_asked_for(pile, method):
    files = pile(essays(5) | {"stop-0": "and of the", "mute-0.eml": message("", "?")})
    for groups in (3, 17):
        tree = files.fit(method=method, groups=groups).tree
        assert len(tree.groups) == groups
        assert sorted(tree.members()) == sorted(files.names)
        assert set(tree.unsorted) <= set(files.starting("mute"))


@pytest.mark.parametrize(
    "settings",
    [
        {"stemmer": "none", "weighting": "binary"},
        {"weighting": "tfidf", "min_df": 2, "max_df": 0.5},
        {"concepts": "only", "hypernyms": 1},
        {"term_similarity": "corpus", "weighting": "tf"},
    ],
)
def test_text_settings_reach_the_vectors(pile, settings):
    files = pile(essays())
    plain, fit = files.fit().space, files.fit(groups=4, settings=settings)
    assert files.kinds(fit.tree.groups) == FOUR
    assert abs(fit.space.points @ fit.space.points.T - plain.points @ plain.points.T).max() > 0.01


def test_broader_steps_nest_and_end_with_two_groups(pile):
    fit = pile(essays()).fit(groups=8)
    unions = [set(join.groups) for join in fit.broader]
    assert len(unions) == 6
    assert all(a < b or a.isdisjoint(b) for a, b in combinations(unions, 2))
    assert all(join.label.text for join in fit.broader)


def test_the_sample_library_falls_into_its_subjects(pile):
    sample = Path(__file__).parents[3] / "resources" / "sample"
    files = pile({}, sample)
    tree = files.fit().tree
    homes = {files.names[id_]: group.id for group in tree.groups for id_ in group.members()}
    apart = ["Cinnamon buns", "Making better compost", "Joining the choir", "The ridge walk"]
    apart += ["Checklist for your tax return", "How to change a wheel", "Linux on a slow laptop"]
    assert len({homes[name] for name in [*apart, "Leopard jaguar or cheetah"]}) == 8
    assert len(tree.groups) <= 9


def test_heavy_libraries_are_imported_only_to_fit():
    code = "import sys, docgrove.engine.tree.upkeep; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3])
    assert not {b"sklearn", b"nltk"} & set(loaded.split())


def test_each_sizeable_mailing_list_is_one_group_with_its_topics_inside(pile):
    files = pile(essays() | posts("club", FOUR, 80) | posts("bakers", ["baking"], 12))
    tree = files.fit().tree
    assert files.kinds(tree.groups) == sorted([*FOUR, "bakers", "club"])
    assert len(max(tree.groups, key=lambda group: group.size).children) > 1


def test_the_archive_of_one_list_opens_on_its_topics(pile):
    assert len(pile(posts("club", FOUR, 40)).fit().tree.groups) == 4


def test_mail_on_one_subject_is_grouped_by_who_takes_part(pile):
    mail = {
        f"{person}-{n}.eml": message(
            f"Accounts {person[0]}{n}0000",
            prose("tax", f"{person} {n}"),
            sender=f"{person}@example.org",
            more="To: me@example.org",
        )
        for person in ("ana", "bo")
        for n in range(18)
    }
    files = pile(mail)
    assert {*files.kinds(files.fit().tree.groups)} == {"ana", "bo"}


def test_a_feed_that_nobody_answers_is_gathered_like_a_newsletter(pile):
    feed = {
        f"feed-{n}.eml": message(f"Item {n}", prose(FOUR[n % 4], 99 + n), more="To: me@example.org")
        for n in range(24)
    }
    files = pile(essays() | feed)
    assert files.kinds(files.fit().tree.groups) == sorted([*FOUR, "feed"])


def test_documents_that_share_no_word_with_any_other_are_not_lumped_together(pile):
    scraps = ["Zebra", "Quartz kiln", "Wombat", "Jukebox", "Fjord kayak", "Origami", "Tundra"]
    files = pile(essays() | {f"scrap-{n}": text for n, text in enumerate(scraps)})
    tree = files.fit().tree
    assert (files.kinds(tree.groups), {*tree.unsorted}) == (FOUR, {*files.starting("scrap")})
