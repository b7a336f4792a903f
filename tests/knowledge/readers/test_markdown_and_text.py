import random

import pytest

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.readers import decoding, read_document
from hapagent.parameters.text import decode


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("8.5 × 10^4^ m^3^, 10^-5^ W, P~max~", "8.5 × 10^4 m^3, 10^-5 W, P_max"),
        (
            "10^4 m^3 and 10^4m^3, ~20 km to ~25 km, 10~20~30",
            "10^4 m^3 and 10^4m^3, ~20 km to ~25 km, 10~20~30",
        ),
        ("24[^a] users[^7]\n\n[^a]: 16\n[^7]: Per cell.", "24^[1] users^[2]\n\n^[1] 16\n\n^[2] Per cell."),
        ("140^[It was 90 m.] m", "140^[1] m\n\n^[1] It was 90 m."),
        ("{~~16~>24~~} {++users++}{-- and 9--}{>>30?<<}, {==3==} kW", "24 users, 3 kW"),
        ("~~16~~24, ~~75%~~80%, ~~2 ~~3, ~5~ 6", "24, 80%, 3, 6"),
        ('[16]{.deletion author="A"}[24]{.insertion author="A"}', "24"),
        ("a <!-- 1\n\n2 --> b %%3%% ==140== m", "a b 140 m"),
        ("Type `<!--` or `~~a~~`.\n\n~~~\nb\n~~~\n\nc", "Type <!-- or ~~a~~.\n\nb\n\nc"),
        (
            '---\n# length: 90 m\nlength: "140 m" # was 9\nusers: 24\n...\nText',
            "length: 140 m\n\nusers: 24\n\nText",
        ),
        ("<del>16</del><ins>24</ins> <span hidden>9</span>m<sup>3</sup>", "24 m^3"),
        ("Set `$A` to 20 km, or `$B`.", "Set $A to 20 km, or $B."),
        (
            "```math\nl=10^2\n```\n\n$`h=2`$\n\n\\begin{equation}\nd=3\\,m\n\\end{equation}",
            "l = 10^2\n\nh = 2\n\nd = 3 m",
        ),
        ("+---+---+\n| a | b |\n+===+===+\n| c | 9 |\n+---+---+", "| a | b |\n| c | 9 |"),
        ("10{sup}`5`, {del}`18` 42, {math}`2^3`, 9{cite}`a1`, 10:sup:`4`", "10^5, 42, 2^3, 9�, 10^4"),
        ("a\n\n% was 16\n% or 8\n\nb {% comment %}\n16\n{% endcomment %}{/* 9 */}c", "a\n\nb c"),
        ("{{ x }}5 kg, {% if old %}16{% else %}24{% endif %} users", "�5 kg, � users"),
        ("**1**34 m\n\n::: {.content-hidden}\n9 m\n:::\n\n```diff\n-a: 28\n+a: 42\n```", "134 m\n\na: 42"),
        ("10**5 and 2**3, \x1b[32m9 m\x1b[0m", "10**5 and 2**3, 9 m"),
        ("If a<b and 140 m>c then", "If a<b and 140 m>c then"),
        ("| a | b |\n|-|-|\n| Hull | length | 140 m |", "| a | b |  |\n| Hull | length | 140 m |"),
        (r"500 $\foo$W and 5 $\upmu$W", "500 �W and 5 μW"),
        (r"$\newcommand{\len}{140}$It is $\len$ m.", "It is 140 m."),
    ],
)
def test_markdown_reads_as_it_shows_with_changes_accepted(read_source, source, text):
    document = read_source("a.md", source)
    assert document.pages[0].text == text
    assert bool(document.notes) == ("�" in text)


@pytest.mark.parametrize("depth", [10, 50, 51, 300])
def test_a_deep_list_is_read_whole_or_refused(read_source, depth):
    source = "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\nEnd."
    if depth <= 50:
        assert read_source("a.md", source).pages[0].text == "item\n\n" * depth + "End."
    else:
        with pytest.raises(UnreadableError, match="nested"):
            read_source("a.md", source)


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.tex"])
def test_a_source_over_the_limit_is_refused(read_source, monkeypatch, name):
    monkeypatch.setattr(decoding, "MAX_CHARACTERS", 100)
    with pytest.raises(UnreadableError, match="over the limit of 100 characters"):
        read_source(name, "word " * 21)


def test_embedded_pictures_do_not_count_towards_the_limit(read_source, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_CHARACTERS", 100)
    assert read_source("a.md", f"Text.\n\n[a]: <data:image/png;base64,{'A' * 200}>").pages[0].text == "Text."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("平流层飞艇的总体设计说明\n8×8, 500 μW", "gbk"),
        ("成層圏飛行船の設計について\n8×8, 500 μW", "shift_jis"),
        ("The array is 8×8.", "shift_jis"),
        pytest.param("The hull is long. " * 500 + "平流层飞艇设计说明 8×8", "gbk", id="mostly English"),
        ("성층권 비행선 설계 8×8", "cp949"),
        *[
            (text, "cp1252")
            for text in ("500 µW", "20°C", "température 20°C", "8×8", "85,000 m³", "Höhe ±5°, 1–2 kW")
        ],
        *[("8×8, −10 dBm, 5 μW", encoding) for encoding in ("utf-16", "utf-8", "utf-8-sig")],
        pytest.param("word " * 100_000 + "5 μW", "utf-8", id="late"),
    ],
)
def test_text_is_decoded_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", ["8×8".encode("gbk"), "8×8".encode().decode("cp1252").encode()])
def test_a_sign_whose_encoding_is_unclear_is_right_or_a_gap(tmp_path, data):
    (tmp_path / "a.txt").write_bytes(b"The array is " + data)
    assert read_document(tmp_path / "a.txt").pages[0].text in ("The array is 8×8", "The array is 8�8")


def test_a_value_under_any_markup_is_the_true_one(read_source):
    layers = ["~~OLD~~NEW", "{~~OLD~>NEW~~}", "{--OLD--}NEW", "NEW{>>OLD<<}", "NEW<!--OLD-->", "NEW[^OLD]"]
    layers += ["<s>OLD</s>NEW", "<b>NEW</b>", "{++NEW++}"]
    generator = random.Random(0)
    for _ in range(100):
        new, old = generator.sample(range(60, 250), 2)
        value = str(new)
        for layer in generator.sample(layers, 2):
            value = layer.replace("OLD", str(old)).replace("NEW", value)
        source = generator.choice(["The hull length is X m.", "| a | b |\n|-|-|\n| Hull length (m) | X |"])
        found = find_evidence(read_source("a.md", source.replace("X", value))).table.get("hull_length")
        assert found == new, value


@pytest.mark.parametrize("page_end", ["\n\n   7\n\f", "\n\f- 7 -\n\n", "\n\n" + " " * 30 + "7\n\n"])
def test_a_page_number_is_no_value(tmp_path, page_end):
    path = tmp_path / "memo.txt"
    path.write_text(f"The airship serves a town, where the number of users is{page_end}Memo\n\n42 all day.")
    assert "7" not in "".join(page.text for page in read_document(path).pages)


@pytest.mark.parametrize(
    "sentence",
    [
        r"The number of episodes is 10\ :sup:`4`.",
        "The number of episodes is 10{^}4{^}.",
        ".. The number of episodes is 400.",
        "..\n   The number of episodes is 400.",
        "-The number of episodes is 400.-",
        "The number of episodes is � × 10^3.",
    ],
)
def test_markup_in_plain_text_gives_no_other_value(tmp_path, sentence):
    path = tmp_path / "notes.txt"
    path.write_text(f"An airship learns. The hull length is 134 m.\n\n{sentence}\n\nEnd", encoding="utf-8")
    table = find_evidence(read_document(path)).table
    assert {row.name: row.value for row in table} == {"hull_length": 134}
