r"""The macros and environments of LaTeX and its common packages, each defined by what it prints.

A definition's arguments are letters (see `Parameter`). Its text is LaTeX, in which the macros that start with
`\hap@` are the renderer's own (see `tex`).
"""

from dataclasses import dataclass

from hapagent.knowledge.readers.tokens import Parameter, tokenise


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()


BUILT_IN: dict[str, Macro] = {}


def _define(arguments: str, text: str, names: str) -> None:
    macro = Macro(tuple(tokenise(text)), tuple(map(Parameter, arguments)))
    BUILT_IN.update({f"\\{name}": macro for name in names.split()})


def _environments(arguments: str, opening: str, closing: str, names: str) -> None:
    for name in names.split():
        _define(arguments, opening, f"begin{{{name}}}")
        _define("", closing, f"end{{{name}}}")


# Layout and settings
_define("", "", "maketitle today centering raggedright raggedleft raggedbottom noindent indent hline protect")
_define("", "", "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont relax")
_define("", "", "bf it sl sc sf tt em cal bfseries mdseries itshape slshape scshape upshape selectfont")
_define("", "", "rmfamily sffamily ttfamily boldmath unboldmath displaystyle textstyle scriptstyle limits")
_define("", "", "nolimits nonumber notag left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr")
_define("", "", "Biggl Biggr makeatletter makeatother expandafter long protected ignorespaces unskip strut")
_define("", "", "nobreak allowbreak sloppy appendix appendices tableofcontents listoffigures listoftables")
_define("", "", "endhead endfirsthead endfoot endlastfoot arraybackslash FloatBarrier balance leavevmode")
_define("", "", "frontmatter mainmatter backmatter titlepage linenumbers IEEEpeerreviewmaketitle ! - / @")
_define("", "", "scriptscriptstyle mathstrut bigstrut onecolumn twocolumn qed allowdisplaybreaks")
_define("o", "", "toprule midrule bottomrule addlinespace hdashline pause printbibliography printglossary")
_define("o", "", "pagebreak nopagebreak nolinebreak")
_define("som", "", "label vspace cline hhline cdashline Xhline tag noalign index nocite bibliography")
_define(
    "som", "", "bibliographystyle pagestyle thispagestyle graphicspath hypersetup captionsetup pgfplotsset"
)
_define("som", "", "rowcolor cellcolor arrayrulecolor rowfont SetCell SetRow linespread fontfamily tikzset")
_define("som", "", "selectlanguage pagenumbering markright IEEEpubid usetheme hyphenation algsetup lstset")
_define("somm", "", "setlength addtolength markboth fontsize numberwithin")
_define("ommm", "", "specialrule definecolor addcontentsline rowcolors")
_define("opm", "", "cmidrule")
_define("somo", "", "newlength newsavebox theoremstyle column extracolsep tablehead")
_define("smomo", "", "newtheorem")
_define("mom", r"\hap@columntype{{#1}{#3}}", "newcolumntype")
_define("=", "", "tabcolsep arraycolsep parindent parskip itemsep baselineskip looseness")
_define("", "~", "quad qquad enspace enskip thinspace hfill hfil space nobreakspace dotfill usk , ; : >")
BUILT_IN["\\ "] = BUILT_IN["\\\n"] = BUILT_IN[r"\quad"]
_define("sm", r"\hap@space{#2}", "hspace mspace")
_define("d", r"\hap@seam", "kern mkern")
_define("d", "~", "hskip mskip")
_define("d", r"\par", "vskip")
_define("", r"\par", "newpage clearpage cleardoublepage bigskip medskip smallskip vfill and")
_define("", r"\hap@line", "newline linebreak break newblock")
_define("so", r"\hap@row", "\\ tabularnewline cr")
_define("", "{", "bgroup")
_define("", "}", "egroup")

# Text that is not the document's, and changes as accepted
_define("som", "", "sout st xout cancel bcancel xcancel deleted chdeleted DIFdel DIFdelFL comment todo note")
_define("som", "", "marginpar marginnote missingfigure fxnote fxwarning pdfcomment invisible")
_define("m", r"\hap@seam", "phantom hphantom vphantom")
_define("om", "{#2}", "added chadded highlight DIFadd DIFaddFL")
_define("omm", "{#2}", "replaced chreplaced cancelto texorpdfstring")
_define("", "", "DIFaddbegin DIFaddend DIFdelbegin DIFdelend DIFmodbegin DIFmodend")
_define("", "", "DIFaddbeginFL DIFaddendFL DIFdelbeginFL DIFdelendFL listofchanges listoftodos")
_define("m", r"\NewEnviron{#1}{}", "excludecomment excludeversion")
_define("m", r"\renewenvironment{#1}{}{}", "includecomment includeversion")

# Fonts and boxes
_define("m", r"\hap@text{#1}", "text textrm textnormal textit textbf textsf texttt textup textmd mbox hbox")
_define("sm", r"\hap@upright{#2}", "mathrm mathbf mathsf mathtt mathit mathcal mathbb mathscr operatorname")
_define("", r"\hap@upright{}", "rm")
_define("m", "{#1}", "mathfrak mathds mathnormal boldsymbol bm bold pmb mathop mathrel mathbin mathord emph")
_define("m", "{#1}", "textsc textsl underline overline hat widehat tilde widetilde vec dot ddot check breve")
_define(
    "m", "{#1}", "url href ce uline uwave ul hl fbox boxed alert structure smash centerline mathclap vbox"
)
_define("m", "{#1}", "underbrace overbrace overrightarrow uppercase MakeUppercase nth")
_define("m", r"\hap@space{0pt}{#1}", "llap rlap")
_define("moom", r"\hap@space{0pt}{#4}", "raisebox")
_define("osm", "{#3}", "hyperref enquote")
_define("som", r"{\hap@term{#3}}", "ac acs acl acf acp gls Gls glspl acrshort acrlong acrfull glsentryshort")
_define("mom", "{#3}", "scalebox adjustbox underset overset stackrel foreignlanguage hyperlink")
_define("smmm", "{#4}", "resizebox")
_define("omm", r"\hap@seam{#3}\hap@seam", "textcolor colorbox rotatebox")
_define("om", r"\hap@colour", "color")
_define("omm", r"\hap@seam", "rule")
_define("m", r"\hap@seam{#1}\hap@seam", "only uncover visible")
_define("", r"\hap@seam", "onslide")
_define("mm", r"#1\hap@gap#2", "alt")
_define("oom", r"\hap@cell{#3}", "makecell thead shortstack makebox framebox substack Gape")
_define("ooomm", r"\hap@cell{#5}", "parbox")
_define("omomom", r"\hap@cell{#6}", "multirow")
_define("mom", r"\hap@cell{#3}", "multirowcell")
_define("mmm", r"\hap@span{#1}{#3}", "multicolumn")
_define("omm", r"\hap@cell{#2 / #3}", "diagbox backslashbox")
_define("omm", "#2#3", "IEEEPARstart lettrine")
_define("soom", r"\hap@gap", "includegraphics epsfig tikz fpeval")

# Structure
_define("som", r"\hap@heading{#3}", "part chapter section subsection subsubsection paragraph subparagraph")
_define("som", r"\hap@heading{#3}", "frametitle framesubtitle")
_define("om", r"\hap@title{#2}", "title Title")
_define("som", r"\par#3\par", "author date address affil affiliation institute email keywords subtitle")
_define("som", r"\par#3\par", "abstract IEEEauthorblockN IEEEauthorblockA intertext subcaption")
_define("oom", r"\par#1\par#2\par#3\par", "subfigure subfloat")
_define("som", r"\hap@caption{#3}", "caption tablecaption")
_define("smom", r"\begin{#2}\hap@caption{#4}\end{#2}", "captionof")
_define("o", r"\par#1~", "item State STATE Require REQUIRE Ensure ENSURE Return RETURN")
_define("om", r"\par#1~", "bibitem")
_define("omm", r"\par#2 = #3\par", "nomenclature")
_define("om", r"\hap@footnote{#2}", "footnote tablefootnote thanks endnote")
_define("om", r"\par#2\par", "footnotetext")
_define("m", r"\hap@mark{#1}", "tnote tablenotemark TblrNote IEEEauthorrefmark inst")
_define("o", r"\hap@mark{#1}", "footnotemark tmark")
_define("m", r"\hap@mark{}", "footref footcite supercite")
_define("soom", "[ref]", "cite citep citet citealp citeauthor citeyear citenum parencite textcite autocite")
_define("sm", "[ref]", "ref eqref autoref cref Cref pageref nameref subref vref")
_environments("", r"\hap@document", r"\hap@enddocument", "document")
_environments(
    "ooom", r"\par", r"\par", "minipage subfigure subtable thebibliography multicols adjustbox column"
)
_environments(
    "aoogg", r"\ifstrequal{#1}{0}{\hap@hideframe}{}\hap@heading{#4}\par#5\par", r"\par", "frame block"
)
BUILT_IN[r"\hap@hideframe"] = Macro((r"\endgroup",), (Parameter("u", (r"\end{frame}",)),))
BUILT_IN[r"\numexpr"] = Macro((r"\hap@gap",), (Parameter("u", (r"\relax",)),))
_environments("o", r"\hap@float{Table}", r"\par", "table table* sidewaystable threeparttable")
_environments("o", r"\par", r"\par", "abstract itemize enumerate description")
_environments("o", r"\hap@float{Figure}", r"\par", "figure figure* algorithm")
_environments("omom", r"\hap@float{Table}", r"\par", "wraptable")
_environments("omom", r"\hap@float{Figure}", r"\par", "wrapfigure")
_environments("om", r"\hap@table{#2}{", "}", "tabular tblr NiceTabular tabu longtabu")
_environments(
    "om", r"\hap@float{Table}\hap@table{#2}{", "}", "longtable longtable* longtblr supertabular xtabular"
)
_environments("mom", r"\hap@table{#3}{", "}", "tabular* tabularx tabulary xltabular")
_define("", r"\hap@table{}{", "startdata")
_define("", "}", "enddata")
_environments("o", r"\renewcommand\item[1][]{\par\textsuperscript{##1}~}", r"\par", "tablenotes")
_environments("", r"\hap@table{}{\def\>{&}\def\={&}", "}", "tabbing")
for _name in ("tikzpicture", "picture", "pspicture", "circuitikz"):
    BUILT_IN[f"\\begin{{{_name}}}"] = Macro(
        (r"\endgroup", r"\hap@gap"), (Parameter("u", (f"\\end{{{_name}}}",)),)
    )

# Mathematics
_define("m", r"\hap@math{#1}", "ensuremath")
_define("", r"\hap@math{", "(")
_define("", r"~\hap@math{", "[")
_define("", "}", ")")
_define("", "}~", "]")
_environments("", r"\[", r"\]", "equation align flalign gather multline eqnarray displaymath math")
_environments("", r"\[", r"\]", "equation* align* flalign* gather* multline* eqnarray*")
_environments("om", r"\[", r"\]", "alignat alignat* IEEEeqnarray IEEEeqnarray*")
_environments("om", "{", "}", "array")
_define("mm", r"\hap@fraction{#1}{#2}", "frac dfrac tfrac cfrac nicefrac sfrac")
_define("mm", "(#1;~#2)", "binom")
_define("sm", "|#2|", "abs norm")
_environments("o", "{", "}", "aligned gathered")
_define("om", "^{#1}√(#2)", "sqrt")
_define("m", r"\hap@script{#1}", "textsuperscript")
_define("m", r"\hap@lowered{#1}", "textsubscript")
for _name in ("log", "ln", "exp", "sin", "cos", "tan", "arcsin", "arccos", "arctan", "lim", "det", "arg"):
    _define("", f"{_name}~", _name)
for _name, _accent in zip("'`^\"~cv", "\u0301\u0300\u0302\u0308\u0303\u0327\u030c", strict=True):
    _define("m", f"#1{_accent}", _name)

# Numbers and units. \unit is that of siunitx, of units and of SIunits.
_define("om", r"\hap@number{#2}", "num numlist numproduct tablenum")
_define("om", r"\hap@number{#2}°", "ang")
_define("om", r"\hap@number{#2}~\hap@unit{#1}", "numprint np")
_define("om", r"\hap@unit{#2}", "si")
_define("om", r"\hap@value{#1}\hap@unit{#2}", "unit")
_define("omm", r"\hap@value{#1}\hap@unit{#2/#3}", "unitfrac")
_define("omom", r"#3\hap@number{#2}~\hap@unit{#4}", "SI qty SIlist qtylist qtyproduct")
_define("omm", r"\hap@number{#2}~to~\hap@number{#3}", "numrange")
_define("ommm", r"\hap@number{#2}~to~\hap@number{#3}~\hap@unit{#4}", "SIrange qtyrange")
_define("m", r"\hap@settings{#1}", "sisetup")

# Definitions and switches
_define("omm", r"\def#2{#3}", "DeclareSIUnit")
_define("smm", r"\def#2{\mathrm{#3}}", "DeclareMathOperator")
_define("mm", r"\def#1{#2}", "sbox")
_define("moom", r"\def#1{#4}", "savebox")
_define("mm", r"\def#1{\hap@gap}", "pgfmathsetmacro pgfmathtruncatemacro FPeval")
_define("m", "#1", "usebox")
_define("m", r"\def\csname#1\endcsname", "@namedef csdef")
_define("m", r"\csname#1\endcsname", "@nameuse csuse")
_define("m", r"\csname the#1\endcsname", "arabic value")
_define("mo", r"\setcounter{#1}{0}", "newcounter")
_define("mm", r"\global\@namedef{the#1}{#2}", "setcounter")
_define("m", r"\setcounter{#1}{\hap@gap}", "stepcounter refstepcounter")
_define("mm", r"\setcounter{#1}{\hap@gap}", "addtocounter")
_define("", r"\global\def", "gdef")
_define("", r"\global\edef", "xdef")
_define("smm", r"\@namedef{ds@#2}{#3}", "DeclareOption")
_define("m", r"\newif\csname if#1\endcsname", "newboolean provideboolean newbool newtoggle providetoggle")
_define("mm", r"\csname#1#2\endcsname", "setboolean setbool settoggle")
_define("m", r"\csname#1true\endcsname", "booltrue toggletrue")
_define("m", r"\csname#1false\endcsname", "boolfalse togglefalse")
_define("mmm", r"\csname if#1\endcsname#2\else#3\fi", "ifbool iftoggle")
_define("mmm", r"\ifbool{#1}{#3}{#2}", "notbool nottoggle")
_define("mmm", r"\ifnum\hap@test{#1}#2\else#3\fi", "ifthenelse")
_define("mmmm", r"\if@same{#1}{#2}#3\else#4\fi", "ifstrequal ifdefstring IfStrEq")
_define("m", r"\ifstrequal{#1}{}", "ifstrempty ifblank")
_define("m", r"\ifstrequal{#1}{\hap@absent}", "IfNoValueTF")
_define("mmm", r"\IfNoValueTF{#1}{#3}{#2}", "IfValueTF")
_define("mm", r"\IfNoValueTF{#1}{}{#2}", "IfValueT")
_define("m", r"\ifstrequal{#1}{*}", "IfBooleanTF")
_define("mmm", r"\ifdefined#1#2\else#3\fi", "ifdef")
_define("m", r"\ifbool{#1}{1=1}{1=0}", "boolean")
_define("mm", r"\ifstrequal{#1}{#2}{1=1}{1=0}", "equal")
_define("m", r"\ifdef{#1}{1=0}{1=1}", "isundefined")
_define("", r"\iftrue", "ifpdf ifCLASSINFOpdf")
_define("", r"\iffalse", "ifxetex ifluatex ifXeTeX ifLuaTeX")

# What a class or package of this name adds. A copy of it beside the document is not read.
LOADED = dict.fromkeys(
    ["ulem", "soul", "cancel", "todonotes", "comment", "siunitx", "SIunits", "numprint"], ""
)
LOADED |= {
    "aastex": r"\def\replaced#1#2{#2}",  # the old text comes first
    "trackchanges": r"\let\add\added \let\remove\deleted \newcommand\change[3][]{#3}",
    "IEEEtran": "".join(
        rf"\newif\ifCLASSOPTION{option}\DeclareOption{{{option}}}{{\CLASSOPTION{option}true}}"
        for option in ("compsoc", "conference", "journal", "peerreview", "onecolumn", "captionsoff")
    )
    + r"\ProcessOptions",
}
