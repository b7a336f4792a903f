"""Tables drawn as typesetters draw them: one cell after another."""

import random

import pytest

NAMES = [
    ["Altitude"],
    ["Number of", "antennas"],
    ["Maximum", "Transmit Power"],
    ["Noise power", "spectral density", "(dBm/Hz)"],
    ["Users"],
    ["Power of one", "chain of the", "transmitter"],
]
HEIGHT = {"top": 0, "middle": 0.5, "bottom": 1}


def draw(pdf, xs, rows, alignment="middle", y=100, rules=()):
    """Each cell is a list of lines. rules: the rows that have one above them"""
    for index, row in enumerate([*rows, []]):
        if index in rules:
            pdf.rule(xs[0] - 6, y - 10, xs[-1] + 70)
        tallest = max(map(len, row), default=0)
        for x, cell in zip(xs, row, strict=False):
            pdf.lines(x, y + 12 * HEIGHT[alignment] * (tallest - len(cell)), cell)
        y += 12 * tallest + 2


def text_of(rows):
    return "\n".join(f"| {' | '.join(' '.join(cell) for cell in row)} |" for row in rows)


@pytest.mark.parametrize("alignment", ["top", "middle"])
@pytest.mark.parametrize("rules", [(), (0, 1, 7), range(8)])
@pytest.mark.parametrize("seed", range(4))
def test_wrapped_names_stay_beside_their_symbols_and_values(pdf, alignment, rules, seed):
    generator = random.Random(seed)
    rows = [[["Symbol"], ["Parameter"], ["Value"]]]
    rows += [[[generator.choice("HKP")], name, [str(generator.randint(1, 999))]] for name in NAMES]
    rows[1:] = generator.sample(rows[1:], len(NAMES))
    order = generator.choice([(0, 1, 2), (1, 0, 2)])
    rows = [[row[column] for column in order] for row in rows]
    draw(pdf, [80, 180, 280], rows, alignment, rules=rules)
    assert pdf.blocks() == [text_of(rows)]


def test_a_name_stretched_to_fill_its_cell_is_one_cell(pdf):
    draw(pdf, [80, 200], [[["Parameter"], ["Value"]], [["Users"], ["9"]]])
    for x, y, text in [(80, 128, "Payload"), (150, 128, "power"), (80, 140, "(W)"), (200, 134, "750")]:
        pdf.write(x, y, text)
    assert pdf.blocks() == ["| Parameter | Value |\n| Users | 9 |\n| Payload power (W) | 750 |"]


def test_a_name_split_over_two_rows_keeps_the_value_centred_on_them(pdf):
    for y, name, value in [(100, NAMES[1], "64"), (128, NAMES[2], "30 dBm")]:
        for x, drop, text in [(80, 0, name[0]), (200, 6, value), (80, 12, name[1])]:
            pdf.write(x, y + drop, text)
    assert pdf.blocks() == ["| Number of antennas | 64 |\n| Maximum Transmit Power | 30 dBm |"]


def test_the_name_of_a_group_stands_in_its_first_row(pdf):
    pdf.rows([80, 150, 250], 100, [("Node", "Parameter", "Value")])
    for y, group in [(113, "Satellite"), (152, "Drone")]:
        pdf.write(80, y + 13, group)
        pdf.rows([150, 250], y, [("Altitude", f"{y} m"), ("Power", "2 W"), ("Antennas", "4")])
    rows = pdf.blocks()[0].split("\n")
    assert rows[1::3] == ["| Satellite | Altitude | 113 m |", "| Drone | Altitude | 152 m |"]


@pytest.mark.parametrize(
    "rows",
    [
        [("K", "Users", "9"), ("", "Optimizer", "Adam"), ("H", "Altitude", "20 km")],
        [("Name", "HAP", "UAV", "Unit"), ("Power", "43", "", "dBm"), ("Antennas", "", "4", "none")],
    ],
)
def test_a_row_with_an_empty_cell_is_a_row_of_its_own(pdf, rows):
    pdf.rows([80, 150, 220, 290][: len(rows[0])], 100, rows)
    assert pdf.blocks() == [text_of([[cell] for cell in row] for row in rows)]


def test_a_value_that_wraps_keeps_its_power_of_ten(pdf):
    pdf.rows([80, 220], 100, [("Users", "9"), ("Viscosity", "1.42 ×"), ("", ["10", ("-5", 0.4), " Pa s"])])
    assert pdf.blocks() == ["| Users | 9 |\n| Viscosity | 1.42 × 10^-5 Pa s |"]


@pytest.mark.parametrize("rules", [[103], [89, 103, 130], [89, 103, 116, 130]])
def test_a_rule_no_wider_than_its_rows_is_no_fraction_bar(pdf, rules):
    rows = [("Parameter", "Value"), ("Altitude", "100 m"), ("Users", "10")]
    for index, (name, value) in enumerate(rows):
        pdf.write(80, 100 + 13 * index, name)
        pdf.write(200 - pdf.canvas.stringWidth(value), 100 + 13 * index, value)
    for y in rules:
        pdf.rule(80, y, 200)
    assert pdf.blocks() == ["| Parameter | Value |\n| Altitude | 100 m |\n| Users | 10 |"]


def test_cells_that_nearly_touch_are_read_once(pdf):
    pdf.rows([80, 167], 100, [("Users", "9"), ("Altitude", "20 km")])
    pdf.write(80, 126, "Number of antennas")
    pdf.write(167, 126, "64")
    for y in (89, 131):
        pdf.rule(72, y, 220)
    assert pdf.blocks() == ["| Users | 9 |\n| Altitude | 20 km |\n| Number of antennas | 64 |"]


def test_a_row_that_a_page_break_cuts_keeps_its_whole_name(pdf):
    pdf.rows([80, 220], 690, [("Users", "9"), ("Noise power", "-174")])
    pdf.canvas.showPage()
    pdf.write(80, 100, "density (dBm/Hz)")
    pdf.rows([80, 220], 113, [("Altitude", "20 km"), ("Antennas", "4")])
    assert [page.text for page in pdf.read().pages] == [
        "| Users | 9 |\n| Noise power density (dBm/Hz) | -174 |",
        "| Altitude | 20 km |\n| Antennas | 4 |",
    ]


def test_a_name_of_three_lines_may_end_level_with_its_value(pdf):
    rows = [[["Users"], ["9"]], [NAMES[5], ["2 W"]], [["Altitude"], ["20 km"]]]
    draw(pdf, [80, 200], rows, "bottom")
    assert pdf.blocks() == [text_of(rows)]


def test_a_wrapped_value_beside_a_taller_name_keeps_its_power_of_ten(pdf):
    draw(pdf, [80, 180, 260], [[["Altitude"], ["20"], ["km"]], [NAMES[5], ["1.4 ×", "10^3"], ["W"]]], "top")
    assert pdf.blocks() == [
        "| Altitude | 20 | km |\n| Power of one chain of the transmitter | 1.4 × 10^3 | W |"
    ]
