"""Sentences that the page, a float or an equation editor takes apart."""

import random

import pytest

from hapagent.knowledge.readers import read_document

PROSE = [f"the column of text goes on with one more of its lines, {letter}" for letter in "abcdef"]
OPENING = [*PROSE, "and that sentence comes to its end in this line of text."]


@pytest.mark.parametrize(
    ("foot", "head", "first_page", "second_page"),
    [
        ("and the altitude is", "20 km", "10 MHz", "and the altitude is 20 km"),
        ("and the altitude is 20", "km", "10 MHz and the altitude is 20 km", ""),
        ("and the viscosity is 1.4 ×", "10^-5 Pa·s", "10 MHz and the viscosity is 1.4 × 10^-5 Pa·s", ""),
    ],
)
def test_a_page_break_parts_no_value_from_its_name_or_unit(pdf, foot, head, first_page, second_page):
    pdf.lines(72, 600, [*OPENING, f"The bandwidth is 10 MHz {foot}"])
    pdf.write(72, 720, ("1", 0.4), "A footnote stands between the two parts of the sentence.", size=9)
    pdf.canvas.showPage()
    pdf.rows([80, 220], 100, [("Users", "9"), ("Antennas", "4")])
    pdf.lines(72, 160, [f"{head} in all of the cases that are shown further on.", *OPENING])
    first, second = (page.text.split("\n\n") for page in pdf.read().pages)
    assert first[-2].endswith(f"The bandwidth is {first_page}")
    assert second[1].startswith(f"{second_page} in all of the cases".strip())


def test_a_sentence_with_no_number_stays_on_the_pages_that_print_it(pdf):
    pdf.lines(72, 600, PROSE)
    pdf.canvas.showPage()
    pdf.lines(72, 100, OPENING)
    assert [page.text for page in pdf.read().pages] == [" ".join(PROSE), " ".join(OPENING)]


def test_a_sentence_runs_on_past_an_algorithm_in_the_same_type(pdf):
    pdf.lines(72, 100, [*PROSE, *PROSE, "and the efficiency of the power amplifier is taken as"])
    pdf.write(320, 100, "Algorithm 1 Training")
    pdf.lines(
        320, 116, ["Input: the networks, the buffer and the number of slots", "1: Update the networks."]
    )
    for y in (90, 104, 134):
        pdf.rule(320, y, 560)
    pdf.lines(320, 170, ["0.35, which is the usual choice for such an amplifier,", *OPENING])
    assert "is taken as 0.35, which" in pdf.blocks()[0]


def test_a_running_header_set_low_on_the_page_is_left_out(pdf):
    for number in (1, 2):
        pdf.write(72, 110, f"Chapter 4, page {number}")
        pdf.write(72, 150, "Body." if number == 1 else "More.")
        pdf.canvas.showPage()
    assert [page.text for page in pdf.read().pages] == ["Body.", "More."]


@pytest.mark.parametrize("seed", range(8))
def test_a_formula_reads_the_same_in_any_order_of_drawing(pdf, seed):
    parts = [
        "The rate is ",
        "10",
        ("-", 0.45),
        ("3", 0.45),
        " and the power ",
        "P",
        ("max", -0.25),
        " is 2 W.",
    ]
    pieces, x = [], 72
    for part in parts:
        pieces.append((x, 100, part))
        text, size = (part, 10) if isinstance(part, str) else (part[0], 7)
        x += pdf.canvas.stringWidth(text, "Times-Roman", size)
    for piece in random.Random(seed).sample(pieces, len(pieces)):
        pdf.write(*piece)
    assert pdf.blocks() == ["The rate is 10^-3 and the power P_max is 2 W."]


def test_a_letter_that_word_maps_to_two_is_read_once(tmp_path):
    def stream(data):
        return f"<</Length {len(data)}>>stream\n{data}\nendstream"

    font = "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/ToUnicode 5 0 R>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F{font}>>>>>>",
        stream("BT /F 10 Tf 72 500 Td (a height of 100 m and a gap of 2 mm) Tj ET"),
        stream("begincmap 1 beginbfchar <6D> <D835DC5AD835DC5A> endbfchar endcmap"),
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    (tmp_path / "a.pdf").write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>")
    assert read_document(tmp_path / "a.pdf").pages[0].text == "a height of 100 m and a gap of 2 mm"


def test_line_numbers_are_left_out_of_a_page_that_has_only_a_few(pdf):
    pdf.rows([40, 72], 200, [(str(41 + n), line) for n, line in enumerate(PROSE + OPENING)], step=12)
    pdf.canvas.showPage()
    pdf.rows([40, 72], 200, [(str(54 + n), line) for n, line in enumerate(PROSE[:3])], step=12)
    assert pdf.read().pages[1].text == " ".join(PROSE[:3])


def test_a_value_beyond_the_edge_of_the_prose_is_no_line_number(pdf):
    pdf.rows([80, 420], 100, [("Length", "140"), ("Users", "9")])
    for index, line in enumerate(PROSE + OPENING):
        pdf.write(40, 200 + 12 * index, str(41 + index), size=6)
        pdf.write(72, 200 + 12 * index, line)
    assert pdf.blocks() == ["| Length | 140 |\n| Users | 9 |", " ".join(PROSE + OPENING)]
