import io
import random
import tarfile
import zipfile

import pytest

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.readers import included_files, inputs, read_document, tokens

DEFINITIONS = [
    (r"\AtBeginDocument{\def\x{1}}\def\x{2}\begin{document}\x\end{document}", "1"),
    (r"\newcommand{\x}{1}\providecommand{\x}{2}\x", "1"),
    (r"\newcommand{\x}{1}\x, \renewcommand*\x{2}\x", "1, 2"),
    (r"\newcommand{\x}{1}\newcommand{\x}{2}\x", "1"),
    (r"\newglossaryentry{W}{description={a, b=c}, name={kW}}3 \gls{W}, \gls{HAP}", "3 kW, HAP"),
    (r"\newacronym{m}{km}{kilometre}\DeclareAcronym{w}{short=mW}3 \acrshort{m}, 4 \ac{w}", "3 km, 4 mW"),
    (r"\begin{tabular}{r<{\,kW}r@{~m}}3&4\end{tabular}", "| 3 kW | 4 m |"),
    (r"\newcolumntype{K}{r<{\,000}}\begin{document}\begin{tabular}{lK}a&40\end{tabular}", "| a | 40 000 |"),
    (r"42\rlap{\raisebox{1ex}{\tiny 1}}", "42�1"),
    (r"\def\x{1}\let\y=\x\def\x{2}\y, \x", "1, 2"),
    (r"\def\x{1}\edef\y{\x}\def\z{\x}\def\x{2}\y, \z", "1, 2"),
    (r"\def\x{1}{\def\x{2}}\x, {\gdef\x{3}}\x, \begin{center}\def\x{4}\end{center}\x", "1, 3,\n\n3"),
    (r"\newcommand{\x}[2][km]{#2~#1}\x{20}, \x[m]{35}", "20 km, 35 m"),
    (r"\def\size(#1,#2){#1 m by #2 m}\size(140,35)", "140 m by 35 m"),
    (r"\NewDocumentCommand{\x}{m o}{#1\IfValueT{#2}{ #2}}\x{9}, \x{3}[kW]", "9, 3 kW"),
    (r"\def\set#1#2{\expandafter\def\csname v#1\endcsname{#2}}\set{a}{7}\csname va\endcsname", "7"),
    (r"\newcommand{\make}[1]{\newcommand{#1}[1]{##1 W}}\make\x\x{5}", "5 W"),
    (r"\newenvironment{x}[1]{#1: }{ m}\begin{x}{Length}140\end{x}", "Length: 140 m"),
    (r"\def\be{\begin{equation}}\def\ee{\end{equation}}So \be l=1 4 0 \ee m", "So l = 140 m"),
    (r"\newcommand{\x}{140\xspace}\x m, \x.", "140 m, 140."),
    (r"\newcounter{n}\setcounter{n}{24}\arabic{n}, \stepcounter{n}\then", "24, �"),
    (r"\newcommand{\W}{\ifmmode\mathrm{W}\else W\fi}5 \W, $6\W$", "5 W, 6 W"),
    (r"\makeatletter\renewcommand\section{\@startsection{section}{1}}\section{Hull}", "# Hull"),
    (r"\let\old\textbf\renewcommand{\textbf}[1]{\old{#1}!}\textbf{3}", "3!"),
]
SWITCHES = [
    (r"\documentclass[journal]{IEEEtran}\ifCLASSOPTIONjournal 3\fi\ifCLASSOPTIONconference 2\fi", "3"),
    (r"\newif\ifa\atrue\ifa 3\else 2\fi~kW\afalse\ifa, 9 W\fi", "3 kW"),
    (r"\newif\ifa\iffalse 1\ifa 2\else 3\fi 4\else 5\fi", "5"),
    (r"\let\ifa\iffalse\iftrue\ifa 1\else 2\fi\fi", "2"),
    (r"\newboolean{a}\setboolean{a}{true}\ifthenelse{\boolean{a}}{3}{2}", "3"),
    (r"\def\v{b}\ifthenelse{\equal{\v}{a}}{3}{2}, \ifthenelse{\NOT\equal{\v}{a}}{3}{2}", "2, 3"),
    (r"\newtoggle{a}\iftoggle{a}{3}{2}, \toggletrue{a}\iftoggle{a}{3}{2}", "2, 3"),
    (r"\def\v{2}\ifnum\v=1 100\else 140\fi, \ifnum\v>1 24\fi, \ifcase\v 1\or 2\or 3\fi", "140, 24, 3"),
    (r"\ifdefined\draft 1\else 2\fi, \ifx\draft\undefined 3\fi", "2, 3"),
    ("a \\if0\nThe old text.\n\\fi b", "a b"),
    (r"\def\blind{1}\if1\blind 3\else 2\fi", "3"),
    (r"a \ifunknown 3\else 2\fi~kW", "a � kW"),
    (r"\def\x{1}\ifunknown\def\x{2}\fi a \x", "�a �"),
    (r"\excludecomment{old}a \begin{old}16 {\end{old}b", "a b"),
    (r"\newenvironment{old}{\comment}{\endcomment}a \begin{old}16\end{old}b", "a b"),
    (r"\NewEnviron{x}{[\BODY]}\begin{x}16\end{x}", "[16]"),
    ("a \\begin{comment}\n16 } %\n\\end{comment}b", "a b"),
    ("1% 6\n  4 and 85\\% % 9\n\nb", "14 and 85%\n\nb"),
]
REVISIONS = [
    (
        r"\documentclass{aastex631}\usepackage{trackchanges}\replaced{16}{24}, \change{2}{3}\remove{0}",
        "24, 3",
    ),
    (r"\replaced[id=A]{24}{16} \added{users}\deleted{ and 9 more}\comment{30?}", "24 users"),
    (r"\st{16}\hl{24}, \sout{2}\uline{3}, $\cancel{5}6$, $\cancelto{8}{7}$", "24, 3, 6, 8"),
    (r"\providecommand{\DIFdel}[1]{#1}\DIFdelbegin \DIFdel{16}\DIFdelend \DIFaddbegin \DIFadd{24}", "24"),
    (r"140\todo[inline]{was 100 m} m\marginpar{90 m}", "140 m"),
    (r"\phantom{1}24, 5\hphantom{00} W", "24, 5 W"),
    (r"\textcolor{red}{16}\textcolor{blue}{24}, {\color{blue}140} m", "16�24, 140 m"),
]
MARKS_AND_GAPS = [
    (r"{\color{red}\emph{was} 16}24, 2\hspace{0pt}4", "was 16�24, 2�4"),
    (r"24\tnote{1}, 64\textsuperscript{2}, 9$^{a}$, 8\footnotemark[3]", "24^[1], 64^[2], 9^[a], 8^[3]"),
    (r"10\textsuperscript{5}, 3 m\textsuperscript{3}, 5$\times$10$^{-3}$", "10^5, 3 m^3, 5×10^-3"),
    ("140\\footnote{Or 9 m.} m\n\nNext", "140^[1] m\n\n^[1] Or 9 m.\n\nNext"),
    (r"500 \foo W, \two{24}{16}, $3\foo$", "500 �W, �24�16�, 3�"),
    (r"500~\includegraphics{mu}W", "500 �W"),
    (r"24\hspace{1em}16, 1\kern2pt 2, a\vskip 3pt plus 1fil b", "24 16, 1�2, a\n\nb"),
    (r"\verb|5% \x| of \url{a.org/%20}", r"5% \x of a.org/%20"),
]
UNITS = [
    (r"500~$\upmu$W, 5 \textmu W, \textminus10~dBm, 20\textdegree C", "500 μW, 5 μW, −10 dBm, 20°C"),
    (r"\unit[140]{m}, \unitfrac[20]{m}{s}, 3\,\unit[per-mode=symbol]{\kilo\watt}", "140 m, 20 m/s, 3 kW"),
    (r"\unit{2.5}{\kilo\watt}, 20~\metrepersecond, 5\,\micro W", "2.5kW, 20 m/s, 5 μW"),
    (r"\numprint[kg]{1200}, \num{0,85}, \num{1.2(3)e4}, \num{e5}", "1200 kg, 0.85, 1.2e4, 1e5"),
    (r"\sisetup{input-ignore={,}}\SI{85,000}{\cubic\m}", "85000 m^3"),
    (r"\SI{55}{\milli\bar}, \qty{500}{\uW}, \SI{5}{\micro W}, \SI{9}{\%}", "55 mbar, 500 μW, 5 μW, 9 %"),
    (r"\DeclareSIUnit\Wh{Wh}\def\x{70}\SI{\x}{\kilo\Wh}, \qty{35+-1}{m}", "70 kWh, 35 ± 1 m"),
    (r"\qtyproduct{140 x 35}{\metre}, \SI{2}{\metre\tothe{3}}", "140 × 35 m, 2 m^3"),
    (r"\SI{1.4 \times 10^{-5}}{Pa.s}, $h=\SI{20}{km}$", "1.4 × 10^-5 Pa·s, h = 20 km"),
]
LAYOUT = [
    (r"\begin{tabular}{p{2cm}*{2}{r@{.}l}}a & 140&5 & 0&85\end{tabular}", "| a | 140.5 | 0.85 |"),
    (
        r"\begin{tabular}{ll}a & $64^2$\\ \multicolumn{2}{l}{$^2$ Planar.}\end{tabular}",
        "| a | 64^[2] |\n\n^2 Planar.",
    ),
    (r"$64^2$\begin{tablenotes}\item[2] Planar.\end{tablenotes}", "64^[2]\n\n^2 Planar."),
    (r"\begin{frame}<0>{Old}100 m\end{frame}It costs 5$ a day.", "It costs 5$ a day."),
    (
        r"\begin{tabular}{@{}l|c@{}}\multirow{2}{*}{Hull} & \multicolumn{2}{c}{Size}\\ [1ex] \cline{2-3}"
        r"\rowcolor{gray} & \makecell[l]{Full\\length} & R\&D 90\end{tabular}",
        "| Hull | Size |  |\n|  | Full length | R&D 90 |",
    ),
    (
        r"\begin{longtable}{ll}\caption{Sizes}\\ a & \begin{tabular}{c}b\\c\end{tabular}\\ \end{longtable}",
        "Table: Sizes\n\n| a | b c |",
    ),
    (
        r"\documentclass{beamer}\begin{document}\begin{frame}[t]{Hull}\item<2-> \alert<2>{140 m}\pause,"
        r" \textbf<3>{35} m\note{9 m}, \only<1>{16}\only<2>{24}\end{frame}\end{document}",
        "# Hull\n\n140 m, 35 m, 16�24",
    ),
]


@pytest.mark.parametrize(
    ("source", "text"), DEFINITIONS + SWITCHES + REVISIONS + MARKS_AND_GAPS + UNITS + LAYOUT
)
def test_latex_reads_as_it_prints_with_changes_accepted(read_source, source, text):
    document = read_source("a.tex", source)
    assert document.pages[0].text == text
    assert bool(document.notes) == ("�" in text)


def test_a_note_names_each_unknown_macro(read_source):
    assert r"\foo, \baz" in read_source("a.tex", r"a \foo \baz \foo").notes[0]


FILES = {
    "main.tex": r"\documentclass{own}\usepackage[long]{amsmath,sizes}\begin{document}\section{A}\len~m."
    "\\subfile{ch/b}\\import{ch/}{c}\\input ch/e\nEnd.\\end{document}",
    "own.cls": r"\def\section#1{\vbox to 9pt{#1}}\def\@heading{}\def\users{24} Not printed.",
    "sizes.sty": r"\newif\iflong\DeclareOption{long}{\longtrue}\ProcessOptions\iflong\def\len{140}\fi",
    "ch/b.tex": r"\documentclass[../main]{subfiles}\def\len{9}\begin{document} B \len.\end{document} Old.",
    "ch/c.tex": r" C \input{d}",
    "ch/d.tex": r"D \users.\endinput Old.",
    "ch/e.tex": " E. ",
}
WHOLE = "# A\n\n140 m. B 140. C D 24. E. End."


def test_parts_classes_and_packages_beside_the_document_are_read(tmp_path):
    (tmp_path / "ch").mkdir()
    for name, source in FILES.items():
        (tmp_path / name).write_text(source)
    document = read_document(tmp_path / "main.tex")
    assert (document.pages[0].text, document.notes) == (WHOLE, ())
    assert set(included_files(tmp_path / "main.tex")) == {tmp_path / name for name in list(FILES)[1:]}


def test_a_copy_of_a_known_package_does_not_bring_struck_text_back(read_source, tmp_path):
    (tmp_path / "ulem.sty").write_text(r"\def\sout#1{\drawline{#1}}")
    assert read_source("a.tex", r"\usepackage{ulem}\sout{16}24").pages[0].text == "24"


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, source in files.items():
                archive.writestr(f"paper/{name}", source)
        return path
    with tarfile.open(path, "w:gz") as archive:
        for name, source in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(source)
            archive.addfile(member, io.BytesIO(source.encode()))
    return path


@pytest.mark.parametrize("name", ["a.tar.gz", "a.tgz", "a.zip"])
def test_an_archive_reads_as_its_folder_does_or_is_refused_by_cause(tmp_path, monkeypatch, name):
    assert read_document(pack(tmp_path / name, FILES)).pages[0].text == WHOLE
    with pytest.raises(UnreadableError, match=r"several.*reply\.tex"):
        read_document(pack(tmp_path / name, FILES | {"reply.tex": FILES["main.tex"]}))
    with pytest.raises(UnreadableError, match="no LaTeX"):
        read_document(pack(tmp_path / name, {"a.csv": "1"}))
    monkeypatch.setattr(inputs, "MAX_SOURCE_BYTES", 100)
    with pytest.raises(UnreadableError, match="over the limit"):
        read_document(pack(tmp_path / name, FILES))


def test_expansion_is_bounded(read_source, monkeypatch):
    document = read_source("a.tex", r"\def\again{\again\again}\again x")
    assert document.pages[0].text.endswith("�x") and "calls itself" in document.notes[0]
    monkeypatch.setattr(tokens, "MAX_TOKENS", 10_000)
    with pytest.raises(UnreadableError, match="over the limit"):
        read_source("a.tex", r"\def\x#1{#1#1}" + r"\x{" * 40 + "a" + "}" * 40)


def test_any_run_of_tokens_is_read_without_an_error(read_source):
    pieces = (
        r"\def \let \newif \ifx \ifnum \ifcase \iftrue \else \fi \csname \endcsname \newcommand \a #1 { }"
    )
    pieces += (
        r" \newenvironment \begin \end \unit \per \tothe \kern [ ] $ ^ 1 = \ \verb \import \usepackage %"
    )
    generator = random.Random(0)
    for _ in range(500):
        source = "Start.\n\n" + "".join(generator.choices([*pieces.split(), " "], k=10))
        assert read_source("a.tex", source).pages[0].text.startswith("Start.")


PRINTED = [
    r"\replaced{NEW}{OLD}",
    r"\sout{OLD}NEW",
    r"\phantom{OLD}NEW",
    r"\iffalse OLD\else NEW\fi{}",
    r"\def\w{OLD}\def\w{NEW}\w{}",
    r"\ifthenelse{1>2}{OLD}{NEW}",
    r"\textbf{NEW}\todo{OLD}",
    "NEW% OLD\n{}",
    r"\textcolor{blue}{NEW}",
]
UNCLEAR = [r"\mine{OLD}{NEW}", r"\mine{}NEW", r"NEW\mine{}", r"\ifmine OLD\else NEW\fi{}", r"NEW\tnote{OLD}"]


def test_a_value_under_any_markup_is_the_true_one_or_none(read_source):
    generator = random.Random(1)
    for _ in range(150):
        new, old = generator.sample(range(60, 250), 2)
        layers = generator.choices(PRINTED + UNCLEAR, k=generator.randint(1, 2))
        value = str(new)
        for layer in layers:
            value = layer.replace("OLD", str(old)).replace("NEW", value)
        source = generator.choice(["The airship's hull length is X~m.", r"Hull length: X\,\si{\metre}"])
        found = find_evidence(read_source("a.tex", source.replace("X", value))).table.get("hull_length")
        assert found == new or (found is None and set(layers) & set(UNCLEAR)), value


def test_a_chapter_that_includeonly_leaves_out_is_not_read(tmp_path):
    for name in ("old", "new", "always"):
        (tmp_path / f"{name}.tex").write_text(f"The {name} hull.\n")
    body = r"\include{old}\include{new.tex}\input{always}"
    (tmp_path / "main.tex").write_text(rf"\includeonly{{new}}\begin{{document}}{body}\end{{document}}")
    assert read_document(tmp_path / "main.tex").pages[0].text == "The new hull. The always hull."
