"""Revisions and alternatives in one document, and values that no name ties to their parameter."""

from itertools import permutations

import pytest

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.offers import find_offers
from hapagent.parameters.table import Row, Source
from hapagent.validators.grounding import check_grounding


def note(text):
    return Document("note.pdf", (Page(1, f"# A stratospheric airship\n\n{text}"),))


def evidence(text):
    table = find_evidence(note(text)).table
    assert all(check_grounding(row, note(text)).status == "pass" for row in table)
    return table


@pytest.mark.parametrize(
    "text",
    [
        "Rev B had a hull length of 90 m. In Rev C the hull length is 104 m.",
        "The hull length is 104 m in Mk II, and the hull length is 90 m in Mk I.",
        "For Revision 10 we stretched the hull to 104 m. Revision 9 was 90 m long.",
        "| Quantity | Rev A | Rev B |\n| Hull length | 90 m | 104 m |",
        "# Version 1\n\nThe hull length is 90 m.\n\n# Version 2\n\nThe hull length is 104 m.",
        "Unlike Rev A, the hull length is 104 m. This is Rev B.",
        "# Option 1\n\nHull length: 104 m\n\n# Option 2\n\nHull length: 90 m\n\nWe selected Option 1.",
        "| Quantity | Design A | Design B |\n| Hull length | 90 m | 104 m |\n\nDesign B is the baseline.",
    ],
)
def test_the_current_revision_or_the_chosen_design_is_the_documents(text):
    assert evidence(text).values() == {"hull_length": 104}


@pytest.mark.parametrize("order", list(permutations("ABD")))
def test_the_latest_revision_counts_wherever_it_stands(order):
    lengths = {"A": 70, "B": 80, "D": 95}
    text = " ".join(f"In Rev {mark} the hull length is {lengths[mark]} m." for mark in order)
    assert evidence(text).values() == {"hull_length": 95}


def test_designs_among_which_none_is_chosen_are_never_blended():
    table = evidence(
        "# Concept A\n\nHull length: 90 m\n\nHull volume: 20,000 m^3\n\n# Concept B\n\nHull length: 104 m"
    )
    assert not table.rows
    assert {(row.value, row.note) for row in table.candidates} == {(90, "Concept A"), (104, "Concept B")}


def test_an_earlier_revisions_value_is_offered_under_its_name_and_needs_approval():
    document = note("In Rev B the hull length is 90 m. Rev C is not sized yet.")
    [offer] = find_offers(document, ["hull_length"])
    assert (offer.row.value, offer.row.note, offer.probability < 0.1) == (90, "Rev B", True)
    assert check_grounding(offer.row, document).held


def test_a_unit_and_the_words_around_it_tie_a_value_that_nothing_names():
    text = "The hull length is 80 m. We carry a 90 kg science payload that consumes 700 W all night."
    assert evidence(text).values() == {"hull_length": 80, "payload_mass": 90, "payload_power": 700}
    swapped = Row("standby_power", 700, "document", Source("note.pdf", 1, "payload that consumes 700 W"))
    assert check_grounding(swapped, note(text)).status == "fail"
