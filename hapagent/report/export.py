"""A parameter table as CSV, Markdown or LaTeX, and its sources as BibTeX."""

import csv
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pylatexenc.latexencode import unicode_to_latex

from hapagent.engine.noted import with_noted
from hapagent.parameters.files import row_data
from hapagent.parameters.given import Given
from hapagent.parameters.options import Options
from hapagent.parameters.table import Row, Table
from hapagent.parameters.text import read_text
from hapagent.report.formats import SIGNATURE
from hapagent.report.plain import printable
from hapagent.report.sources import Cited
from hapagent.report.terminal import origin_text, row_value, varied_lines
from hapagent.store.records import digest

CSV_HEADER = "name,value,unit,origin,file,page,quote,note,approved,candidate"
_HEADER = ("Parameter", "Value", "Source")


@dataclass(frozen=True)
class Export:
    """varied: inputs that were swept or have bounds. cited: the documents, by the name that rows use."""

    table: Table
    cited: Mapping[str, Cited]
    varied: Mapping[str, Given] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    options: Options = field(default_factory=dict)

    def text(self, path: Path) -> str:
        """In the format that the file's name gives."""
        match path.suffix.lower():
            case ".csv":
                return self.csv(path.resolve().parent)
            case ".bib":
                return self.bibtex(read_text(path) if path.exists() else "")
        return self.latex() if path.suffix.lower() == ".tex" else self.markdown()

    def csv(self, folder: Path) -> str:
        """What `check` and `--params` read, with every digit. A source's path starts from `folder`."""
        file = io.StringIO()
        writer = csv.DictWriter(file, CSV_HEADER.split(","), extrasaction="ignore")
        writer.writeheader()
        for row in (*with_noted(self.table, self.options), *self.table.candidates):
            data = row_data(row)
            data["candidate"] = row in self.table.candidates
            if row.source:
                path = self.cited[row.source.file].path
                data |= data["source"] | {"quote": _one_line(row.source.quote)}
                data |= {"file": os.path.relpath(path.resolve(), folder)} if path else {}
            writer.writerow({column: _spreadsheet_cell(value) for column, value in data.items()})
        return "\ufeff" + file.getvalue()  # without the mark, Excel misreads Greek letters

    def markdown(self) -> str:
        lines = [*varied_lines(self.varied), *((*cells, origin_text(row)) for row, cells in self._rows())]
        table = [_HEADER, ("---", "---:", "---"), *(map(_markdown, line) for line in lines)]
        body = "".join(f"| {' | '.join(cells)} |\n" for cells in table)
        return f"<!-- {SIGNATURE} -->\n\n{body}" + "".join(f"\nNote: {_markdown(w)}\n" for w in self.warnings)

    def latex(self) -> str:
        """A `table` that needs no package. It cites the entries of `bibtex`."""
        lines = varied_lines(self.varied)
        lines += [(label, value, self._latex_source(row)) for row, (label, value) in self._rows()]
        body, above = "", ""
        for label, value, source in lines:
            repeated = source == above and source.startswith(("assumed:", "derived:", "reference design:"))
            body += f"    {label} & {_latex_value(value)} & {'as above' if repeated else source} \\\\\n"
            above = source
        return (
            f"% {SIGNATURE}.\n"
            "\\begin{table}\n  \\centering\\footnotesize\n"
            "  \\caption{Parameters and their sources.}\n  \\begin{tabular}{lrp{0.4\\linewidth}}\n"
            f"    \\hline\n    {' & '.join(_HEADER)} \\\\\n    \\hline\n{body}    \\hline\n"
            "  \\end{tabular}\n\\end{table}\n"
        ) + "".join(f"% Note: {_latex(warning)}\n" for warning in self.warnings)

    def bibtex(self, earlier: str = "") -> str:
        """Only what each document says of itself. Authors and years are not read, so they are left out.

        earlier: the file so far, whose entries the user may have completed
        """
        entries = [earlier or f"% {SIGNATURE}. Add authors and years: a new export keeps these entries.\n"]
        for name, cited in self.cited.items():
            key = _key(cited)
            if any(f"{{{key}," in entry for entry in entries):
                continue
            scheme, _, number = cited.identifier.partition(":")
            fields = {"key": key, "title": f"{{{_bibtex(cited.title or Path(name).name)}}}"}
            if scheme == "arXiv":
                fields |= {"eprint": number, "archivePrefix": scheme}
            elif scheme and not set(number) & set("{}\\"):
                fields["doi"] = number
            fields["note"] = _bibtex(cited.identifier or f"File {Path(name).name}")
            listed = "".join(f"  {label} = {{{text}}},\n" for label, text in fields.items())
            entries.append(f"@misc{{{key},\n{listed}}}\n")
        return "\n".join(entries)

    def _rows(self) -> Iterator[tuple[Row, tuple[str, str]]]:
        for row in self.table:
            if row.name not in self.varied:
                yield row, (row.parameter.label, row_value(row))
        for row in self.table.candidates:
            yield row, (f"{row.parameter.label} (unsettled)", row_value(row))

    def _latex_source(self, row: Row) -> str:
        if row.source is None:
            return _latex(re.sub("^you", "given", origin_text(row)))
        page = "" if row.source.page is None else f"[p.~{row.source.page}]"
        return f"\\cite{page}{{{_key(self.cited[row.source.file])}}}" + _latex(row.note and f" ({row.note})")


def _key(cited: Cited) -> str:
    """With the start of its hash, since many a file is called paper.pdf."""
    words = re.findall("[a-z0-9]+", Path(cited.name).stem.lower())
    return "-".join([*words, (cited.sha256 or digest(cited.name))[:6]])


def _spreadsheet_cell(value: object) -> object:
    """An apostrophe keeps text from being run as a formula."""
    if isinstance(value, bool):
        return "true" if value else ""
    if not isinstance(value, str):
        return value
    text = re.sub(r"[\t\n]", " ", printable(value)).strip()
    return "'" + text if re.match("[-=+@'＝＋－＠]", text) else text


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _markdown(text: str) -> str:
    """With the signs escaped that would start markup, mathematics or an automatic link."""
    return re.sub(r"[\\`*_\[\]<>|~&$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", _one_line(text))


def _latex(text: str) -> str:
    """Of the characters that LaTeX has no command for, letters stay, and pictographs go."""
    encoded = unicode_to_latex(
        printable(re.sub(r"\s+", " ", text)),
        unknown_char_policy=lambda character: character if character.isalnum() else "",
        unknown_char_warning=False,
    )
    return str(encoded).replace("|", r"\textbar{}")


def _latex_value(text: str) -> str:
    """With powers of ten and real minus signs."""
    powers = re.sub(r"e(?:\+|(-))0?(\d+)", r"$\\times10^{\1\2}$", _latex(text))
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", powers)


def _bibtex(text: str) -> str:
    """BibTeX counts even escaped braces."""
    return _latex(text).replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")
