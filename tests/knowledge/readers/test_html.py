import random

import pytest

SHEET = """
.old { text-decoration-line: line-through } p > .gone, #never:unknown-state { color: red }
.off { display: none } .off.on { display: inline } .firm { display: none !important }
.reader { position: absolute; width: 1px; height: 1px; overflow: hidden }
@media print { .screen { display: none } } @media (max-width: 600px) { .screen { display: none } }
@media screen and (min-width: 700px) { .phone { display: none } }
p { .nested { display: none } }
.up { position: relative; top: -.5em } .minus::before { content: "\\2212" }
.unit:after { content: " " attr(data-unit) } .row { display: flex }
"""
UNSEEN = [
    "<del>{}</del>",
    "<span hidden>{}</span>",
    "<span style='TEXT-DECORATION: underline line-through red'><b>{}</b></span>",
    "<span style='display : none'>{}</span>",
    "<span style='font-size:0'>{}</span>",
    "<span style='opacity:0'>{}</span>",
    "<span style='position:absolute;left:-9999px'>{}</span>",
    "<span class=firm style='display:inline'>{}</span>",
    *(f"<span class={name}>{{}}</span>" for name in ("old", "off", "reader", "phone", "nested", "sr-only")),
]
SEEN = [
    "{}",
    "<span class='off on'>{}</span>",
    "<span class=off style='display:inline'>{}</span>",
    "<span class=screen>{}</span>",
    "<span style='font-size:0'><span style='font-size:12px'>{}</span></span>",
    "<span style='vertical-align:baseline;position:relative;top:-1px'>{}</span>",
    "<span class=katex><span class=katex-mathml><math><semantics><mn>{0}</mn><annotation>{0}</annotation>"
    "</semantics></math></span><span class=katex-html>{0}</span></span>",
    "<span class=MathJax_Preview>{0}</span><span class=MathJax><nobr>{0}</nobr><span><math><mn>{0}</mn>"
    "</math></span></span><script type=math/tex>{0}</script>",
    "<span class=MathJax><nobr>{0}</nobr></span><script type=math/tex>{0}</script>",
    "<mjx-container><svg></svg><mjx-assistive-mml><math><mn>{0}</mn></math></mjx-assistive-mml></mjx-container>",
    "<span class=mwe-math-element><span style='display:none'><math><mn>{0}</mn></math></span>"
    "<img alt={0}></span>",
]


@pytest.fixture
def read(read_source):
    return lambda body, head=f"<style>{SHEET}</style>": read_source("a.html", f"{head}<body>{body}")


def test_numbers_read_true_whatever_markup_cuts_through_them(read):
    rng = random.Random(0)
    values = [str(rng.randrange(10**5)) for _ in range(150)]

    def written(value):
        return "".join(
            rng.choice(UNSEEN).format(rng.randrange(99)) + rng.choice(SEEN).format(c) for c in value
        )

    document = read("".join(f"<p>It is {written(value)} m.</p>" for value in values))
    assert document.pages[0].text.split("\n\n") == [f"It is {value} m." for value in values]
    assert ["styles hide" in note for note in document.notes] == [True]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("10<span style='vertical-align:super'>-4</span>", "10^-4"),
        ("10<span style='vertical-align:4pt'>4 </span>W", "10^4 W"),
        ("10<span class=up>4</span>", "10^4"),
        ("10<sup><span class=up>4</span></sup>", "10^4"),
        ("<span class=minus>10</span> dBm", "−10 dBm"),
        ("<span class=unit data-unit=kW>3</span>", "3 kW"),
        ("5 <font face=Symbol>m</font>W", "5 μW"),
        ("24<span style='color:#fff'>00</span>", "24"),
        ("<p style='background:navy'><span style='color:white'>24</span></p>", "24"),
        ("24<span style='visibility:hidden'>00</span>", "24"),
        ("<div class=row><span>24</span><span>100</span></div>", "24; 100"),
        ("<span style='display:block'>2</span><span>4</span>", "2\n\n4"),
        ("10<sup><a href='#cite-2'>[2]</a></sup> m", "10^[2] m"),
        ("10<a href='#fn2' role=doc-noteref><sup>2</sup></a>", "10^[2]"),
        ("10<sup><a href='#r2'>2</a>,<a href='#r3'>3</a></sup>", "10^[2,3]"),
        ("10<a href='page.html#fn2'>2</a>", "10^[2]"),
        ("See Table <a href='#t2'>2</a>", "See Table 2"),
        ("<p>It is 10<sup>2</sup> m.<p><sup>2</sup> At noon.", "It is 10^[2] m.\n\n^2 At noon."),
        ("<p>Users<sup>2</sup>: 10<sup>2</sup><p><sup>2</sup> At noon.", "Users^2: 10^2\n\n^2 At noon."),
        ("<math><mn>3</mn><msqrt><mn>2</mn></msqrt><mphantom><mn>0</mn></mphantom></math>", "3√(2)"),
        ("<math><mn>2</mn><mo>&#x2062;</mo><msup><mn>10</mn><mn>3</mn></msup></math>", "2 × 10^3"),
        ("<img class=latex alt='10^{4}'> W", "10^4 W"),
        ("Users: <input value=24> of <select><option>1<option selected>30</select>", "Users: 24 of 30"),
        ("<style>:root{--d:none} .a{display:var(--d)}</style><span class=a>16</span>24", "24"),
        ("24<span role=tooltip>16 before</span>", "24"),
        ("<span style='margin:0 8px'>24</span>16", "24 16"),
        ("85<span style='margin-left:.25em'>000</span>", "85000"),
        ("10<span style='transform:translateY(-.5em)'>4</span>", "10^4"),
        ("10<span class=citation><sup>2</sup></span>", "10^[2]"),
        ("24<sup>12</sup>, 9<sup>a</sup> and 140 m<sup>7</sup>", "24^[12], 9^[a] and 140 m^[7]"),
        ("3<sup>15</sup>, 64<sup>3</sup>, 10<sup>1</sup>, 8 m<sup>3</sup>", "3^15, 64^3, 10^1, 8 m^3"),
        ("<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>2</mml:mn></mml:msup></mml:math>", "10^2"),
        (r"<span class='math inline'>3\times10^{4}</span>", "3 × 10^4"),
        ("<span class=MathJax>24</span>\n<script type=math/tex>24</script>", "24"),
        ("<p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        ("<p><img src=hull.png></p><p>Fig. 1</p>", "Fig. 1"),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(read, body, text):
    assert read(body).pages[0].text == text


@pytest.mark.parametrize("content", ["<img src=mu.gif>", "<svg></svg>", "<mjx-container></mjx-container>"])
def test_what_cannot_be_read_leaves_a_gap_and_a_note(read, content):
    document = read(f"500 {content}W")
    assert document.pages[0].text == "500 �W"
    assert "could not be read" in document.notes[0]


def test_style_sheets_are_read_only_within_the_pages_folder(read_source, tmp_path):
    (tmp_path / "site" / "a_files").mkdir(parents=True)
    (tmp_path / "site" / "a_files" / "a b.css").write_text("@import 'a b.css'; @import url(more.css);")
    (tmp_path / "site" / "a_files" / "more.css").write_text(".c1 { vertical-align: super }")
    (tmp_path / "outside.css").write_text(".c1 { vertical-align: super }")
    page = "<link rel=stylesheet href='{}'><p>10<span class=c1>4</span>"
    assert read_source("site/a.html", page.format("a_files/a%20b.css?v=2")).pages[0].text == "10^4"
    assert read_source("site/a.html", page.format("../outside.css")).pages[0].text == "10�4"


def test_cells_keep_their_columns(read):
    rows = "<tr><td rowspan=0>a<td colspan=0>b<td>c<tr hidden><td>gone<tr><td class=old>1<td>d"
    rows += "<tr><td class=phone>twin<td>e<td>f<tbody><tr><td colspan=' 2'>g<td>h"
    text = read(f"<table><tbody>{rows.replace('<tbody>', '</tbody><tbody>')}</table>").pages[0].text
    assert text == "| a | b | c |\n|  |  | d |\n|  | e | f |\n| g |  | h |"


def test_a_long_span_covers_all_of_its_rows(read):
    text = read("<table><tr><td rowspan=150>a<td>1" + "<tr><td>1" * 149).pages[0].text
    assert text.split("\n")[1:] == ["|  | 1 |"] * 149
