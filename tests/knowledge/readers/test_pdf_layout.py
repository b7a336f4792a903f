import random

import pytest
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from hapagent.knowledge.readers import read_document
from hapagent.knowledge.readers.pdf.symbols import _misnamed_symbol, _unknown_symbol

LEFT = [f"the left column goes on with its line number {n} here" for n in range(8)]
RIGHT = [f"the right column goes on with its line number {n} too" for n in range(8)]
ROWS = [("Parameter", "Value"), ("Altitude", "20 km"), ("Bandwidth", "10 MHz"), ("Users", "9")]
TABLE = "| Parameter | Value |\n| Altitude | 20 km |\n| Bandwidth | 10 MHz |\n| Users | 9 |"


@pytest.mark.parametrize("order", ["by column", "by row", "shuffled"])
def test_two_columns_are_read_one_after_the_other_however_they_were_drawn(pdf, order):
    pdf.write(160, 80, "A Title That Crosses Both Columns", size=18)
    lines = [(x, 120 + 12 * n, text) for x, side in ((72, LEFT), (320, RIGHT)) for n, text in enumerate(side)]
    if order == "by row":
        lines.sort(key=lambda line: line[1])
    if order == "shuffled":
        random.Random(1).shuffle(lines)
    for line in lines:
        pdf.write(*line)
    document = pdf.read()
    assert document.title == "A Title That Crosses Both Columns"
    assert document.pages[0].text.split("\n\n")[1:] == [" ".join(LEFT + RIGHT)]


def test_a_narrow_column_beside_an_abstract_is_not_mixed_into_it(pdf):
    abstract = [
        f"the abstract is a wide block of prose, and this is its line {n} of eight in all, as set"
        for n in range(8)
    ]
    pdf.lines(72, 100, ["Keywords:", "Airship", "Drag", "Power"])
    pdf.lines(200, 100, abstract)
    pdf.lines(72, 240, LEFT)
    pdf.lines(320, 240, RIGHT)
    assert " ".join(abstract) in pdf.read().pages[0].text


def test_scripts_are_told_by_size_and_height(pdf):
    pdf.write(
        72, 100, "c = 3 × 10", ("8", 0.4), " m/s, P", ("max", -0.2), " = 10", ("-5", 0.4), " W, 108 users"
    )
    assert pdf.blocks() == ["c = 3 × 10^8 m/s, P_max = 10^-5 W, 108 users"]


def test_an_exponent_is_found_at_any_type_size_and_height(pdf):
    generator = random.Random(0)
    exponents = [generator.randint(-20, 20) for _ in range(20)]
    for row, exponent in enumerate(exponents):
        script = (str(exponent), generator.uniform(0.25, 0.5))
        pdf.write(72, 100 + 30 * row, "Set to 10", script, ".", size=generator.uniform(6, 14))
    text = pdf.read().pages[0].text
    assert [word for word in text.split() if word[0] == "1"] == [f"10^{exponent}." for exponent in exponents]


def test_a_stacked_fraction_is_one_quotient(pdf):
    pdf.write(72, 100, "ratio =")
    pdf.write(104, 96, "1", size=7)
    pdf.write(104, 103.5, "2", size=7)
    pdf.rule(104, 97.5, 107.5)
    pdf.write(111, 100, "here")
    assert pdf.blocks() == ["ratio = 1/2 here"]


def test_a_line_end_hyphen_stays_only_in_a_compound(pdf):
    lines = [
        "a high-altitude ship needs much propul-",
        "sion power to stay in place as a high-",
        "altitude station.",
    ]
    pdf.lines(72, 100, lines)
    assert pdf.blocks() == [
        "a high-altitude ship needs much propulsion power to stay in place as a high-altitude station."
    ]


def test_running_headers_and_page_numbers_are_left_out(pdf):
    for number in (1, 2, 3):
        pdf.write(72, 40, f"Journal of Tests, vol. 7, page {100 + number}")
        pdf.write(72, 80, f"Altitude {10 * number} km")
        pdf.write(72, 300, "Body.")
        pdf.write(300, 760, str(number))
        pdf.canvas.showPage()
    assert [page.text for page in pdf.read().pages] == [f"Altitude {km} km\n\nBody." for km in (10, 20, 30)]


def test_a_manuscripts_line_numbers_do_not_enter_its_sentences(pdf):
    pdf.rows([40, 72], 100, [(str(41 + n), line) for n, line in enumerate(LEFT + LEFT)], step=12)
    assert pdf.blocks() == [" ".join(LEFT + LEFT)]


def test_numbered_and_well_known_section_titles_are_headings(pdf):
    for y, title in ((100, "II. RELATED WORK"), (200, "References")):
        pdf.write(72, y, title)
        pdf.lines(72, y + 18, [*LEFT[:3], "and ends."])
    assert pdf.blocks()[::2] == ["# II. RELATED WORK", "# References"]


@pytest.mark.parametrize("rules", [[], [89, 103, 143], [89, 103, 116, 129, 143], [103, 143]])
def test_a_table_reads_the_same_with_any_rules(pdf, rules):
    pdf.rows([80, 220], 100, ROWS)
    for y in rules:
        pdf.rule(72, y, 290)
    pdf.lines(72, 180, LEFT)
    assert pdf.blocks() == [TABLE, " ".join(LEFT)]


def test_an_unruled_table_across_two_columns_keeps_its_rows(pdf):
    pdf.rows([100, 400], 100, ROWS)
    pdf.lines(72, 180, LEFT)
    pdf.lines(320, 180, RIGHT)
    assert pdf.blocks()[0] == TABLE


@pytest.mark.parametrize("is_ruled", [True, False])
def test_tables_side_by_side_stay_apart(pdf, is_ruled):
    for x in (72, 320):
        pdf.rows([x + 8, x + 130], 100, ROWS)
        for y in [89, 103, 143] * is_ruled:
            pdf.rule(x, y, x + 200)
    assert pdf.blocks() == [TABLE, TABLE]


def test_a_wrapped_cell_stays_in_its_row(pdf):
    pdf.rows([80, 220], 100, [*ROWS[:2], ("Noise power spectral", "-174 dBm/Hz"), ("density", ""), ROWS[3]])
    pdf.write(80, 166, "Largest")
    pdf.write(220, 172, "40 W")
    pdf.write(80, 178, "Power")
    assert pdf.blocks()[0].split("\n")[2:] == [
        "| Noise power spectral density | -174 dBm/Hz |",
        "| Users | 9 |",
        "| Largest Power | 40 W |",
    ]


def test_a_vertical_rule_parts_cells_that_nearly_touch(pdf):
    pdf.rows([80, 104], 100, [("Span", "2 m"), ("Span", "3 m"), ("Span", "4 m")])
    pdf.rule(102, 90, 102, 130)
    assert pdf.blocks() == ["| Span | 2 m |\n| Span | 3 m |\n| Span | 4 m |"]


def test_a_sentence_runs_on_past_a_table(pdf):
    pdf.lines(72, 100, [*LEFT[:5], "and so we set the height of the platform to a value of"])
    pdf.rows([330, 450], 100, ROWS)
    pdf.lines(320, 180, ["20 km, which is the usual choice for such a platform", *RIGHT[:4]])
    assert "to a value of 20 km, which" in pdf.blocks()[0]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_table_reads_upright(pdf, angle):
    pdf.canvas.translate(306, 396)
    pdf.canvas.rotate(angle)
    pdf.rows([-100, 40], 792, ROWS)
    assert pdf.blocks() == [TABLE]


def test_a_slanted_watermark_is_left_out(pdf):
    pdf.lines(72, 400, LEFT)
    pdf.canvas.rotate(45)
    pdf.write(300, 650, "DRAFT 2", size=60)
    assert pdf.blocks() == [" ".join(LEFT)]


# Ink sizes in ems, from the Computer Modern font metrics.
@pytest.mark.parametrize(
    ("code", "width", "height", "meaning"),
    [
        ("2", 0.61, 0.04, "−"),
        ("¼", 0.67, 0.23, "="),
        (":", 0.11, 0.11, "."),
        ("2", 0.4, 0.67, "2"),
        ("6", 0.5, 0.93, "\u0338"),
        (":", 0.11, 0.43, ":"),
    ],
)
def test_a_glyph_under_a_wrong_code_is_known_by_its_ink(code, width, height, meaning):
    assert _misnamed_symbol(code, width, height) == meaning


def test_a_glyph_with_no_code_is_a_minus_a_ligature_or_marked_unknown():
    assert _unknown_symbol(0, 0.61, 0.04, in_word=False) == "−"
    assert _unknown_symbol(0x1C, 0.5, 0.7, in_word=True) == "ﬁ"
    assert _unknown_symbol(0x14, 0.61, 0.77, in_word=False) == "\ufffd"


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("ruling", ["GRID", "BOX", "LINEBELOW", None])
def test_a_typeset_table_with_a_wrapped_name_keeps_its_rows(tmp_path, ruling, alignment):
    rows = [
        *ROWS[:2],
        ("Dynamic viscosity of the air at that height", "1.4 × 10<super>-5</super> Pa s"),
        ROWS[3],
    ]
    style = [("VALIGN", (0, 0), (-1, -1), alignment)] + [(ruling, (0, 0), (-1, -1), 0.5, "black")] * bool(
        ruling
    )
    table = Table(
        [[Paragraph(cell) for cell in row] for row in rows], [130, 110], style=style, spaceBefore=12
    )
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Paragraph(" ".join(LEFT)), table])
    assert read_document(tmp_path / "a.pdf").pages[0].text.split("\n\n")[1].split("\n") == [
        "| Parameter | Value |",
        "| Altitude | 20 km |",
        "| Dynamic viscosity of the air at that height | 1.4 × 10^-5 Pa s |",
        "| Users | 9 |",
    ]


def test_a_value_at_the_foot_of_a_page_is_not_taken_for_its_number(pdf):
    pdf.rows([80, 220], 690, ROWS, step=22)
    assert pdf.blocks() == [TABLE]
