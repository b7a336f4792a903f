import random
from zipfile import ZipFile

import pytest

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.readers import read_document
from hapagent.knowledge.readers.word import package

USUAL = "http://schemas.openxmlformats.org/{}/2006/{}"
STRICT = "http://purl.oclc.org/ooxml/{}/{}"
STYLES = """
<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
<w:style w:styleId="Power"><w:basedOn w:val="Up"/></w:style>
<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Guide"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/></w:rPr></w:style>
<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="Fn"><w:name w:val="footnote reference"/></w:style>
"""
NOTES = '<w:footnote w:id="7"><w:p><w:r><w:footnoteRef/><w:t>At noon.</w:t></w:r></w:p></w:footnote>'
CHOICES = '<w:result w:val="1"/><w:listEntry w:val="16"/><w:listEntry w:val="24"/>'
CHOICES = f"<w:ffData><w:ddList>{CHOICES}</w:ddList></w:ffData>"
RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.fixture
def read(tmp_path):
    def read(body, form=USUAL):
        spaces = (
            f'xmlns:w="{form.format("wordprocessingml", "main")}" xmlns:v="urn:schemas-microsoft-com:vml"'
        )
        spaces += f' xmlns:m="{form.format("officeDocument", "math")}" xmlns:wp="urn:drawing"'
        spaces += ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'

        def links(**targets):
            kind = form.format("officeDocument", "relationships")
            listed = (f'<Relationship Type="{kind}/{role}" Target="{to}"/>' for role, to in targets.items())
            return f"<Relationships>{''.join(listed)}</Relationships>"

        with ZipFile(tmp_path / "a.docx", "w") as file:
            file.writestr("_rels/.rels", links(officeDocument="/word/document2.xml"))
            file.writestr("word/_rels/document2.xml.rels", links(styles="s.xml", footnotes="f.xml"))
            file.writestr("word/document2.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
            file.writestr("word/s.xml", f"<w:styles {spaces}>{STYLES}</w:styles>")
            file.writestr("word/f.xml", f"<w:footnotes {spaces}>{NOTES}</w:footnotes>")
        return read_document(tmp_path / "a.docx")

    return read


def tag(name, *content):
    return f"<{name}>{''.join(content)}</{name.split()[0]}>"


def r(text, properties=""):
    return tag("w:r", tag("w:rPr", properties), tag("w:t", text))


def p(*content):
    return tag("w:p", *content)


def style(name):
    return f'<w:rStyle w:val="{name}"/>'


def control(*content, properties=""):
    return tag("w:sdt", tag("w:sdtPr", properties), tag("w:sdtContent", *content))


def field(code, result=None, inner=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{s}"/></w:r>' for s in ("begin", "separate", "end")
    )
    return begin + tag("w:r", tag("w:instrText", code)) + inner + (separate + result if result else "") + end


def m(text):
    return tag("m:r", tag("m:t", text))


def cell(text, properties=""):
    return tag("w:tc", tag("w:tcPr", properties), p(r(text)))


UNSEEN = [
    lambda text: r(text, "<w:strike/>"),
    lambda text: r(text, '<w:dstrike w:val="true"/>'),
    lambda text: r(text, "<w:vanish/>"),
    lambda text: r(text, style("Old")),
    lambda text: r(text, '<w:sz w:val="2"/>'),
    lambda text: r(text, '<w:highlight w:val="black"/>'),
    lambda text: r(text, style("Guide")),
    lambda text: tag("w:moveFrom", r(text)),
    lambda text: tag("w:del", tag("w:r", tag("w:delText", text))),
    lambda text: field(f'XE "{text}"'),
]
SEEN = [
    r,
    lambda text: r(text, style("Old") + '<w:strike w:val="off"/>'),
    lambda text: r(text, style("Loop")),
    lambda text: r(text, tag("w:rPrChange", tag("w:rPr", "<w:strike/>", RAISED))),
    lambda text: r(text, '<w:position w:val="1"/>'),
    lambda text: tag("w:moveTo", r(text)),
    lambda text: tag("w:ins", tag("w:smartTag", r(text))),
    lambda text: control(r(text)),
    lambda text: field("IF ", r(text), inner=field("REF a", r("77"))),
    lambda text: tag('w:fldSimple w:instr="DOCPROPERTY a"', r(text)),
    lambda text: tag("mc:AlternateContent", tag("mc:Choice", r(text)), tag("mc:Fallback", r(text))),
    lambda text: tag("m:oMath", m(text)),
]


@pytest.mark.parametrize("form", [USUAL, STRICT])
def test_numbers_read_true_whatever_markup_cuts_through_them(read, form):
    rng = random.Random(0)
    values = [f"{rng.uniform(-900, 900):.2f}" for _ in range(200)]

    def written(value):
        return "".join(rng.choice(UNSEEN)(str(rng.randrange(99))) + rng.choice(SEEN)(c) for c in value)

    document = read("".join(p(r("It is "), written(value), r(" m.")) for value in values), form)
    assert document.pages[0].text.split("\n\n") == [f"It is {value} m." for value in values]
    assert document.notes == ()


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (r("10") + r("-", style("Power")) + r("4", RAISED) + r(" W"), "10^-4 W"),
        (r("10") + r("4 ", '<w:position w:val="6"/>') + r("W"), "10^4 W"),
        (r("10") + r("4", '<w:position w:val="3pt"/>'), "10^4"),
        (r("10", '<w:position w:val="8"/>') + r("4", '<w:position w:val="8"/>'), "104"),
        (r("10") + r("4", style("Up") + '<w:vertAlign w:val="baseline"/>'), "104"),
        ('<w:pPr><w:pStyle w:val="Old"/></w:pPr>' + r("16") + r("24", style("Old")), "24"),
        (r("24") + r("00", '<w:color w:val="FFFFFF"/>'), "24"),
        (r("24", '<w:color w:val="FFFFFF"/><w:shd w:fill="000080"/>'), "24"),
        (r("5 ") + r("m", style("Greek")) + r("W"), "5 μW"),
        (r("5 ") + r("m", style("Greek") + '<w:rFonts w:asciiTheme="minorHAnsi"/>') + r("W"), "5 mW"),
        ('<w:r><w:sym w:font="Symbol" w:char="002D"/></w:r>' + r("5"), "−5"),
        (r("5 ") + field('SYMBOL 109 \\f "Symbol" \\s 10') + r("W"), "5 μW"),
        (r("10") + '<w:r><w:footnoteReference w:id="7"/></w:r>' + r(" m"), "10^[1] m\n\n^[1] At noon."),
        (r("10") + field("NOTEREF _Ref1", r("2", RAISED)), "10^[2]"),
        (r("10") + field("ADDIN ZOTERO_ITEM", r("3,4", RAISED)), "10^[3,4]"),
        (r("10") + r("2", style("Fn")), "10^[2]"),
        (r("24") + r("1", RAISED), "24^[1]"),
        (field("FORMDROPDOWN").replace('"begin"/>', f'"begin">{CHOICES}</w:fldChar>'), "24"),
        (r("24") + "<w:r><w:tab/></w:r>" + r("100"), "24; 100"),
        (tag("m:oMath", tag("m:sSup", tag("m:e", m("10")), tag("m:sup", m("4")))), "10^4"),
        (tag("m:oMath", m("3"), tag("m:rad", "<m:deg/>", tag("m:e", m("2")))), "3√(2)"),
        (tag("m:oMath", tag("m:eqArr", tag("m:e", m("a=1")), tag("m:e", m("2b=4")))), "a=1; 2b=4"),
        (tag("m:oMath", tag("w:del", m("1")), tag("m:r", tag("w:ins", tag("m:t", "2")))), "2"),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(read, content, text):
    assert read(p(content)).pages[0].text == text


@pytest.mark.parametrize(
    "content",
    [
        '<w:r><w:object><v:formulas><v:f eqn="sum @0 1 0"/></v:formulas></w:object></w:r>',
        "<w:r><w:drawing><wp:inline/></w:drawing></w:r>",
        '<w:r><w:sym w:font="Wingdings" w:char="F06D"/></w:r>',
        '<w:r><w:sym w:font="Symbol"/></w:r>',
        r("m", '<w:rFonts w:ascii="MT Extra"/>'),
        field("EQ \\s\\up6(4)"),
        control(r("Enter 5 or more"), properties="<w:showingPlcHdr/>"),
    ],
)
def test_what_cannot_be_read_leaves_a_gap_and_a_note(read, content):
    document = read(p(r("500 "), content, r("W")))
    assert document.pages[0].text == "500 �W"
    assert "could not be read" in document.notes[0]


def test_a_figure_is_no_gap_and_a_text_box_is_read_once(read):
    box = tag("w:txbxContent", p(r("Boxed")))
    forms = tag("mc:Choice", tag("w:drawing", box)), tag("mc:Fallback", tag("w:pict", box))
    figure = p("<w:r><w:drawing><wp:inline/></w:drawing></w:r>")
    document = read(figure + p(r("2"), tag("w:r", tag("mc:AlternateContent", *forms)), r("4")))
    assert (document.pages[0].text, document.notes) == ("24\n\nBoxed", ())


def test_a_deleted_paragraph_mark_joins_and_an_inserted_file_is_noted(read):
    document = read(p("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", r("1")) + p(r("40 m")) + "<w:altChunk/>")
    assert document.pages[0].text == "140 m"
    assert "inserted files" in document.notes[0]


def test_a_field_that_never_ends_hides_no_later_paragraph(read):
    assert read(p('<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + p(r("24"))).pages[0].text == "24"


def test_cells_keep_their_columns(read):
    inner = tag("w:tbl", tag("w:tr", cell("x"), cell("1")))
    rows = [
        tag("w:tr", cell("a", '<w:vMerge w:val="restart"/>'), control(cell("b")), cell("c")),
        control(tag("w:tr", cell("stale", "<w:vMerge/>"), tag("w:customXml", cell("d")), cell("e"))),
        tag("w:tr", "<w:trPr><w:del/></w:trPr>", cell("gone")),
        tag("w:tr", '<w:trPr><w:gridBefore w:val="1"/></w:trPr>', tag("w:tc", inner, p()), cell("f")),
        tag("w:tr", cell("g", '<w:gridSpan w:val="2"/>'), tag("w:tc", tag("w:tbl", tag("w:tr", cell("h"))))),
    ]
    text = read(tag("w:tbl", *rows)).pages[0].text
    assert text == "| a | b | c |\n|  | d | e |\n|  |  | f |\n| g |  | h |\n\n| x | 1 |"


def test_a_file_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(package, "MAX_PART_BYTES", 5000)
    with pytest.raises(UnreadableError, match="over the limit"):
        read(p(r("a" * 5000)))
