"""What a PDF shows, where its text layer says otherwise."""

import random

import pytest

from hapagent.knowledge.readers import read_document

WIDTH = 6  # of each glyph of Courier at 10 points
LAYERS = "/OCProperties << /OCGs [6 0 R 7 0 R] /D << /OFF [6 0 R] >> >>"
FORM = "/AcroForm << /Fields [9 0 R] /NeedAppearances true /DR << /Font << /F 5 0 R >> >> >>"
PICTURE = "q {} 0 0 {} {} {} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID {}> EI Q "


@pytest.fixture
def read(tmp_path):
    def read(content, page="", annotation="", form=("", "")):
        def stream(text, keys=""):
            return f"<< /Length {len(text)} {keys} >>\nstream\n{text}\nendstream"

        resources = "/Resources << /Font << /F 5 0 R /S << /Type /Font /Subtype /Type1 /BaseFont /OpenSymbol"
        resources += " /Encoding /WinAnsiEncoding /FirstChar 109 /LastChar 109 /Widths [600] >> >>"
        resources += " /XObject << /X 8 0 R >> /Properties << /Off 6 0 R"
        resources += " /On 7 0 R >> /ExtGState << /Clear << /ca 0 >> /Tint << /BM /Multiply >> >> >>"
        objects = [
            f"<< /Type /Catalog /Pages 2 0 R {LAYERS} {FORM if 'Widget' in annotation else ''} >>",
            "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R {resources} {page}"
            f" /Annots [{'9 0 R' if annotation else ''}] >>",
            stream(content),
            "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
            "<< /Type /OCG /Name (Draft) >>",
            "<< /Type /OCG /Name (Final) >>",
            stream(form[0], f"/Subtype /Form /BBox [0 0 600 400] {resources} {form[1]}"),
            f"<< /Type /Annot {annotation} >>",
        ]
        data, table = "%PDF-1.7\n", "0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{len(data):010} 00000 n \n"
            data += f"{number} 0 obj\n{body}\nendobj\n"
        data += f"xref\n0 10\n{table}trailer\n<< /Size 10 /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF"
        (tmp_path / "a.pdf").write_text(data, "ascii", newline="")
        return read_document(tmp_path / "a.pdf", ocr=False)

    return read


def x(column):
    return 72 + WIDTH * column


def text(words, column=0, y=600, size=10):
    return f"BT /F {size} Tf {x(column)} {y} Td ({words}) Tj ET "


def line(start, end, y=602.8):
    return f"0.5 w {x(start)} {y} m {x(end)} {y} l S "


def box(start, end, y=600, colour="1 g"):
    return f"q {colour} {x(start)} {y - 3} {x(end) - x(start)} 12 re f Q "


STRIKES = [
    lambda a, b, y: line(a, b, y + 2.8),
    lambda a, b, y: line(a, b, y + 2) + line(a, b, y + 3.6),
    lambda a, b, y: f"{x(a)} {y + 2.4} {x(b) - x(a)} 0.6 re f ",
    lambda a, b, y: PICTURE.format(x(b) - x(a), 0.5, x(a), y + 2.6, "00"),
    lambda a, b, y: f"{x(a)} {y} m {x(b)} {y + 7} l S ",
]
HIDINGS = [
    lambda shown, cover: f"q 1 g {shown} Q ",
    lambda shown, cover: f"q 3 Tr {shown} Q ",
    lambda shown, cover: f"q /Clear gs {shown} Q ",
    lambda shown, cover: f"q 0 0 20 20 re W n {shown} Q ",
    lambda shown, cover: f"/OC /Off BDC {shown} EMC ",
    lambda shown, cover: shown + cover,
]
TURNS = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 800 0", 180: "-1 0 0 -1 600 800", 270: "0 -1 1 0 0 600"}


@pytest.mark.parametrize("rotation", TURNS)
@pytest.mark.parametrize("is_drawn_turned", [False, True])
def test_numbers_read_true_whatever_is_struck_hidden_or_drawn(read, rotation, is_drawn_turned):
    rng, content, expected = random.Random(rotation), "", []
    for y in range(680, 100, -20):
        value, old = str(rng.randrange(10, 9999)), str(rng.randrange(1, 999))
        cut, sign = rng.randrange(len(value) + 1), rng.choice(["", "−"])
        start = 6 + len(sign)
        content += text("It is", 0, y) + (line(6.1, 6.9, y + 2.8) if sign else "")
        content += rng.choice(HIDINGS)(text(old, start, y), box(start, start + len(old), y))
        content += text(value[:cut], start, y) + text(old, start + cut, y)
        content += rng.choice(STRIKES)(start + cut, start + cut + len(old), y)
        content += text(f"{value[cut:]} dB.", start + cut + len(old), y)
        expected.append(f"It is {sign}{value} dB.")
    page = f"/Rotate {rotation} /MediaBox [0 0 800 800]"
    document = read(f"{TURNS[rotation * is_drawn_turned]} cm {content}", page)
    assert document.pages[0].text.split("\n\n") == expected
    assert document.notes == ("Page 1 has text that is hidden, clipped or covered. It was left out.",)


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (text("It is 16 now") + box(6, 8) + text("24", 6), "It is 24 now"),
        (text("It is 16") + PICTURE.format(12, 12, x(6), 597, "FF") + text("24", 6), "It is 24"),
        (text("It is") + box(6, 8, colour="0 g") + text("16", 6), "It is"),
        (f"q 0 0 {x(9)} 800 re W n {text('It is 1250')} Q", "It is 125�"),
        (f"/OC /Off BDC {text('It is 16')} EMC /OC /On BDC {text('It is 24')} EMC", "It is 24"),
        (box(0, 8, colour="0 g") + "1 g " + text("It is 24"), "It is 24"),
        (text("It is 24") + box(6, 8, colour="/Tint gs 1 1 0 rg"), "It is 24"),
        (text("It is 24") + line(6, 8, 598.5), "It is 24"),
        (text("It is 24") + text("99", 8, size=0.1), "It is 24"),
        (text("It is 24") + "3 Tr " + text("16", y=500) + text("17", y=400), "It is 24"),
        (text("It is 24") + line(-4, 30), "It is 24"),
        (text("It is 10") + text("3", 8.8, 604, 7) + line(8.1, 8.7, 606), "It is 10^-3"),
        (text("It is") + text("3 dB", 7) + line(6.1, 6.9) + "111 600.4 m 111 605.2 l S", "It is �3 dB"),
        (text("It is 2") + text("4", 7.5) + "115 600 1.2 1.2 re f", "It is 2�4"),
        (text("It is 500") + text("W", 11) + PICTURE.format(5, 7, x(10), 599, "00"), "It is 500�W"),
        (text("It is 24") + text("1", 8, 604, 7), "It is 24^[1]"),
    ],
)
def test_a_line_reads_as_the_page_shows_it(read, content, shown):
    document = read(content)
    assert document.pages[0].text.replace(" ", "") == shown.replace(" ", "")
    assert any("could not be read" in note for note in document.notes) == ("�" in shown)


@pytest.mark.parametrize(
    ("keys", "shown"), [("", "Kept\n\nIn"), ("/OC 6 0 R", "Kept"), ("/OC 7 0 R", "Kept\n\nIn")]
)
def test_a_placed_drawing_shows_only_within_its_box_and_layer(read, keys, shown):
    form = text("In", y=100) + text("Cropped", y=500), keys
    assert read(text("Kept") + "1 0 0 1 0 50 cm /X Do", form=form).pages[0].text == shown


@pytest.mark.parametrize("content", ["{scan} 3 Tr {text}", "{text} {scan}"])
def test_the_ocr_layer_of_a_scan_is_kept_and_marked(read, content):
    (page,) = read(content.format(scan=PICTURE.format(600, 800, 0, 0, "EE"), text=text("It is 24"))).pages
    assert (page.text, page.ocr_spans) == ("It is 24", ((0, 8),))


@pytest.mark.parametrize(
    ("content", "annotation", "shown"),
    [
        ("It is 16 24", "/Subtype /StrikeOut /QuadPoints [108 609 120 609 108 597 120 597]", "It is 24"),
        ("It is 160", "/Subtype /StrikeOut", "It is ��0"),
        ("It is 24", "/Subtype /Highlight", "It is 24"),
        ("It is", "/Subtype /Widget /FT /Tx /T (a) /V (2) /DA (/F 10 Tf 0 g)", "It is 2"),
        ("It is", "/Subtype /Widget /FT /Tx /T (a) /V (2) /DA (/F 10 Tf 0 g) /F 2", "It is"),
        (
            "It is",
            "/Subtype /Widget /FT /Tx /T (a) /V (140) /DA (/F 10 Tf 0 g) /Ff 16777216 /MaxLen 3"
            " /Rect [108 597 156 609]",
            "It is 140",
        ),
    ],
)
def test_deletions_and_form_values_are_applied(read, content, annotation, shown):
    assert read(text(content), annotation=f"/Rect [108 597 120 609] {annotation}").pages[0].text == shown


def test_a_raised_digit_that_opens_a_footnote_is_its_mark(pdf):
    pdf.write(72, 100, "There are 10", ("2", 0.4), " users and 10", ("3", 0.4), " steps.")
    pdf.write(72, 600, ("2", 0.4), "Counted at noon on the first day.")
    assert pdf.blocks()[0] == "There are 10^[2] users and 10^3 steps."


@pytest.mark.parametrize("gap", [0, 0.5, 2])
def test_numbers_aligned_on_their_points_stay_whole(read, gap):
    content = text("Name") + text("Value", 14) + text("Unit", 30)
    for y, name, whole, rest in (
        (586, "Mass", "1250", ".5"),
        (572, "Span", "2", ".25"),
        (558, "Load", "9", ""),
    ):
        content += (
            text(name, 0, y) + text(whole, 19 - len(whole), y) + text(rest, 19 + gap, y) + text("u", 30, y)
        )
    rows = read(content).pages[0].text.split("\n")
    assert rows[1:] == ["| Mass | 1250.5 | u |", "| Span | 2.25 | u |", "| Load | 9 | u |"]


def test_a_symbol_that_is_mapped_to_the_key_typed_for_it_reads_as_it_shows(read):
    document = read(text("It is 500") + text("m", 10).replace("/F", "/S") + text("W", 11))
    assert document.pages[0].text == "It is 500 μW"


def test_a_lone_glyph_of_a_font_that_is_not_embedded_is_kept(pdf):
    from reportlab.pdfbase import cidfonts, pdfmetrics

    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    pdf.write(72, 100, "3")
    pdf.canvas.setFont("STSong-Light", 10)
    pdf.canvas.drawString(77, 692, "．")
    pdf.write(87, 100, "5 kW")
    assert pdf.blocks() == ["3.5 kW"]
