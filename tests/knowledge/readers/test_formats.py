import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from hapagent.knowledge.readers import included_files, read_document
from hapagent.knowledge.readers.notation import mend
from hapagent.knowledge.readers.tex import formula

EXPECTED = "# Design\n\nThe power P_max is 10^-5 W.\n\n| Name | Value |\n| Volume | 8 m^3 |"
SOURCES = {
    "a.md": "# Design\n\nThe power $P_{max}$ is\n$10^{-5}$ W.\n\n"
    "| Name | Value |\n|--|--|\n| **Volume** | 8 m³ |",
    "b.md": "Design\n===\nThe power P<sub>max</sub> is 10⁻⁵ W.\n\n<table><tr><td>Name</td><td>Value</td></tr>"
    "<tr><td>Volume</td><td>$8 \\mathrm { m } ^ { 3 }$</td></tr></table>",
    "c.HTML": "<nav>Home</nav><script>x = 1</script><h1>Design</h1><p>The power "
    "<math><msub><mi>P</mi><mi>max</mi></msub></math> is <del>3</del> "
    "10<sup>&minus;5</sup>&nbsp;W.<!-- 7 W --></p>"
    "<table><tr><th>Name<th>Value<tr><td>Volume<td>8 m<sup>3</sup></table>",
    "d.tex": r"""\documentclass{article}\newcommand{\power}[1]{P_\mathrm{#1}}\begin{document}\section{Design}
The power $\power{max}$ is % 7 W
% It was 9 W.
\iffalse 8 W \fi$10^{-5}$~W.
\begin{tabular}{ll}\toprule Name & Value\\ \cmidrule(lr){1-2} \textbf{Volume} & \SI{8}{\cubic\metre}\\[2pt]
\hline\end{tabular}\end{document} Notes: 6 W""",
    "e.txt": "# Design\n\nThe power $P_{max}$ is 10⁻⁵ W.\n\nName\tValue\nVolume\t8 m³\n",
    "f.txt": "# Design\n\nThe power P_max is 10^-5 W.\n\nName      Value\n------    -----\nVolume    8 m^3\n",
}


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_format_gives_the_same_text(read_source, name, line_end):
    assert read_source(name, SOURCES[name].replace("\n", line_end)).pages[0].text == EXPECTED


def test_word_gives_the_same_text_with_tracked_changes_accepted(tmp_path):
    word = docx.Document()
    word.add_heading("Design")
    paragraph = word.add_paragraph("The power P")
    paragraph.add_run("max").font.subscript = True
    paragraph.add_run(" is ")
    for change in (
        "<w:del {}><w:r><w:delText>99</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>10</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    for part in "-5":
        paragraph.add_run(part).font.superscript = True
    paragraph.add_run(" W.")
    for cell, text in zip(word.add_table(2, 2)._cells, ["Name", "Value", "Volume", "8 m³"], strict=True):
        cell.text = text
    word.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").pages[0].text == EXPECTED


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"l = 1 2 0 \mathrm { m }", "l = 120 m"),
        (r"\eta_{m}=0 . 9", "η_m = 0.9"),
        (r"2 4 0 0 \mathbf { M } \mathrm { H z }", "2400 MHz"),
        (r"3\times10^8\,\text{m/s}", "3 × 10^8 m/s"),
        (r"60\,000\ {\rm m}^3", "60000 m^3"),
        (r"P_\text{tx,max}", "P_{tx,max}"),
        (r"3 \ : G H z", "3 GHz"),
        (r"x^23", "x^{2}3"),
        (r"\frac{1}{2}\rho", "(1/2)ρ"),
        (r"2\frac{1}{2}", "2(1/2)"),
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"30^\circ", "30°"),
        (r"\{1, 200\}", "{1, 200}"),
        (r"\qty{-174}{\dBm\per\hertz}", "-174 dBm/Hz"),
        (r"\SIrange{17}{22}{\kilo\metre}", "17 to 22 km"),
        (r"\SI{1.2e-5}{kg.m^{-3}}", "1.2e-5 kg·m^-3"),
        (r"\SI{85}{\percent}", "85 %"),
        (r"\SI{350}{\watt\hour\per\kilogram}", "350 Wh/kg"),
    ],
)
def test_a_formula_reads_as_it_is_printed(source, text):
    assert mend(formula(source)) == text


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("10⁸ and H₂O", "10^8 and H_{2}O"),
        ("𝑃 and 𝜂 in eﬃcient ﬂight", "P and η in efficient flight"),
        ("h ¼ 20 km", "h = 20 km"),
        ("a ¼ inch bolt", "a ¼ inch bolt"),
        ("\uf072 \uf03d \uf02d3", "ρ = −3"),
        ("Schr¨odinger", "Schrödinger"),
        ("69 ㎡ at 2 ㎓", "69 m^2 at 2 GHz"),
    ],
)
def test_characters_are_mended_without_changing_a_number(raw, text):
    assert mend(raw) == text


@pytest.mark.parametrize(
    "text", ["It costs $5, or $10 with a fin.", "The box is 2*3*4 m.", "Set P_max and f_c."]
)
def test_markdown_keeps_prices_products_and_underscores(read_source, text):
    assert read_source("a.md", text).pages[0].text == text


def test_settings_typed_one_to_a_line_stay_apart(read_source):
    for name in ("a.md", "a.txt"):
        assert read_source(name, "Users: 9\nlength = 90 m\n").pages[0].text == "Users: 9\n\nlength = 90 m"


def test_spanning_cells_keep_the_columns_in_place(read_source):
    html = "<table><tr><td rowspan=2>Hull<td colspan=2>Size<tr><td>Length<td>90 m</table>"
    assert read_source("a.html", html).pages[0].text == "| Hull | Size |  |\n|  | Length | 90 m |"


def test_wrapped_text_is_joined_and_a_form_feed_starts_a_page(read_source):
    source = "The platform holds its station against the wind at a height of\n20 km.\fSecond page.\f"
    first, second = read_source("a.txt", source).pages
    assert first.text.endswith("a height of 20 km.")
    assert (second.number, second.text) == (2, "Second page.")


def test_latex_inputs_are_read_only_within_the_documents_folder(read_source, tmp_path):
    folder = tmp_path / "paper"
    folder.mkdir()
    (tmp_path / "private.tex").write_text("private")
    (folder / "link.tex").symlink_to(tmp_path / "private.tex")
    (folder / "part.tex").write_text(r"part \input{main}")
    document = read_source("paper/main.tex", r"\input{part} \input{../private} \input{link} \input{gone}")
    assert document.pages[0].text == "part � � �"
    assert ["outside" in note for note in document.notes] == [True, True, False]
    assert included_files(folder / "main.tex") == [(folder / "part.tex").resolve()]


def test_names_stacked_beside_their_values_become_rows(read_source):
    source = "| Name | Value |\n|-|-|\n| Length<br>Users | 90 m<br>9 |\n| Top<br>speed | 20<br>25 |"
    rows = read_source("a.md", source).pages[0].text.split("\n")
    assert rows[1:] == ["| Length | 90 m |", "| Users | 9 |", "| Top speed | 20 25 |"]


def test_a_script_that_a_converter_set_apart_rejoins_its_base(tmp_path):
    (tmp_path / "a.md").write_text("It is 1.2 kg/m $^{3}$ at 2 × 10−<sup>4</sup> Hz.", encoding="utf-8")
    assert read_document(tmp_path / "a.md").pages[0].text == "It is 1.2 kg/m^3 at 2 × 10^-4 Hz."


def test_a_web_pages_terms_and_headline_figures_stay_with_their_values(read_source):
    page = "<dl><dt>Diameter</dt>\n<dd>24 m</dd></dl><h3>3 kW</h3><p>Payload power</p>"
    page += "<h2>2 Aims</h2><p>To fly</p>"
    text = read_source("page.html", page).pages[0].text
    assert text.split("\n\n") == ["Diameter: 24 m", "Payload power: 3 kW", "# 2 Aims", "To fly"]
