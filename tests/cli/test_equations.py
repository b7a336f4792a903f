"""`hapagent equations`."""

import json
from pathlib import Path

from PIL import Image
from reportlab.pdfgen.canvas import Canvas

PROSE = "The platform serves its users over one band, and the power that it needs follows from"


def paper(*rows):
    """A row is a line of text, or a formula and its number."""
    canvas = Canvas("paper.pdf")
    right = 72 + canvas.stringWidth(PROSE, "Helvetica", 10)
    canvas.setFont("Helvetica", 10)
    for index, row in enumerate(rows):
        if isinstance(row, str):
            canvas.drawString(72, 760 - 18 * index, row)
        else:
            canvas.drawString(180, 760 - 18 * index, row[0])
            canvas.drawRightString(right, 760 - 18 * index, row[1])
    canvas.save()


def listed(cli, *arguments):
    found = json.loads(cli("equations", *arguments, "--json").stdout)["equations"]
    return [(each["number"], each["kind"], each["page"]) for each in found]


def test_a_pdfs_equations_and_problems_come_with_page_and_picture(cli):
    problem = [("max R(p)", "(3a)"), ("s.t. p < P", "(3b)"), ("p > 0", "(3c)")]
    paper(PROSE, ("P = D V", "(1)"), ("D = q S C", "(2)"), PROSE, "as given in (1)", PROSE, *problem, PROSE)
    found = listed(cli, "paper.pdf", "--figures", "crops")
    assert found == [("1", "equation", 1), ("2", "equation", 1), ("3a-3c", "problem", 1)]
    one, three = (Image.open(f"crops/page-1-{name}.png") for name in ("equation-1", "problem-3a-3c"))
    assert one.getextrema()[0] < 100
    assert three.height > 1.8 * one.height


def test_a_texts_equations_are_listed_but_not_its_references_to_them(cli):
    Path("note.txt").write_text(
        "P = D V (4)\n\nIt follows that the drag is the same when x = 1, as we saw in (4)\n\n"
        "minimize m subject to L ≥ m g"
    )
    assert listed(cli, "note.txt") == [("4", "equation", 1), ("", "problem", 1)]
    assert cli("equations", "note.txt", "--figures", "crops").exit_code == 2


def test_a_damaged_pdf_gets_a_message(cli):
    Path("paper.pdf").write_text("no PDF")
    result = cli("equations", "paper.pdf")
    assert (result.exit_code, "paper.pdf" in result.stderr) == (1, True)
