from tests.writing import prose

INVOICES = {
    "en": "Invoice {n}\nBill to: the customer. The amount due for this order is {n}0 pounds, and "
    "it must be paid by transfer within a month. Plumbing, boiler and radiator.",
    "de": "Rechnung {n}\nRechnungsnummer {n}. Wir bitten Sie, den Betrag von {n}0 Euro auf das "
    "Konto zu überweisen, und danken für den Auftrag. Dachziegel, Gerüst und Rinne.",
}


def invoices(each):
    return {f"bill-{k}{n}": text.format(n=n) for k, text in INVOICES.items() for n in range(each)}


def homes(files):
    bills, groups = set(files.starting("bill")), files.fit().tree.groups
    return [set(top.members()) for top in groups if bills & set(top.members())], bills


def test_invoices_in_two_languages_are_one_group(pile):
    subjects = "astronomy", "baking", "football"
    essays = {f"{subject}-{n}": prose(subject, n) for subject in subjects for n in range(14)}
    found, bills = homes(pile(essays | invoices(6)))
    assert found == [bills]


def test_a_library_of_invoices_is_not_one_group(pile):
    assert len(homes(pile(invoices(12)))[0]) > 1
