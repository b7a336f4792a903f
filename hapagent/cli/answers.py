"""The options that `ask`, `solve`, `fit` and `cfd` share, and how each delivers an answer."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hapagent.cli.output import note, show, show_json
from hapagent.errors import HapagentError, UsageError
from hapagent.outputs import Output, as_output, make_folder
from hapagent.report.formats import FIGURE_FORMATS, REPORT_SUFFIXES, check_export, check_file

if TYPE_CHECKING:
    from hapagent.agent.answer import Answer


@dataclass(kw_only=True)
class Delivery:
    """Where and how the user wants answers. The files of a second answer end in -2, and so on.

    as_json: Print one JSON document.
    as_csv: Print the results as tidy CSV.
    report: Write a self-contained HTML report.
    figures: Draw the figures into this folder.
    formats: png (the default), svg or pdf. Repeat it for several.
    exports: Write the parameters as .csv, .md, or .tex with a .bib.
    """

    as_json: bool = False
    as_csv: bool = False
    report: Path | None = None
    figures: Path | None = None
    formats: tuple[str, ...] = ()
    exports: tuple[Path, ...] = ()
    force: bool = False

    def __post_init__(self) -> None:
        self._inputs: list[Path] = []
        self._answers, self._failed = 0, False
        self._wants_files = bool(self.report or self.figures or self.exports)

    @classmethod
    def take(cls, options: dict[str, Any], arguments: list[Any]) -> "Delivery":
        """Take its options out of a command's, and check them."""
        delivery = cls(**{field.name: options.pop(field.name) for field in fields(cls)})
        delivery.check(_named_paths([*arguments, *options.values()]))
        return delivery

    def check(self, inputs: list[Path]) -> None:
        """Fail now, not after the computation, if a file cannot be written."""
        self._inputs = inputs
        if self.as_json and self.as_csv:
            raise UsageError("Choose one of --json and --csv.")
        if self.formats and not self.figures:
            raise UsageError("--figure-format goes with --figures DIR.")
        self.formats = tuple(dict.fromkeys(map(str.lower, self.formats or ["png"])))
        if not set(self.formats) <= set(FIGURE_FORMATS):
            raise UsageError(f"--figure-format is one of {', '.join(FIGURE_FORMATS)}.")
        if self.figures:
            make_folder(self.figures)
        if self.report:
            check_file(self._output(self.report), REPORT_SUFFIXES)
        for export in self.exports:
            check_export(self._output(export))

    def check_figures(self, study: str) -> None:
        """Before a long run. Its figures' names are not known yet, but they begin with the study's."""
        for kind in self.formats:
            for path in self.figures.glob(f"{study}-*.{kind}") if self.figures else ():
                self._output(path).check()

    def deliver(
        self,
        answer: "Answer",
        footer: str = "",
        extra: dict[str, Any] | None = None,
        *,
        question: str = "",
        emit: Callable[[dict[str, Any]], None] = show_json,
    ) -> None:
        """Print the answer, then write its files.

        footer: closes the terminal's answer. extra: further keys of the JSON document, which `emit` receives.
        """
        self._answers += 1
        try:
            if self.as_json:
                from hapagent.report.data import answer_data

                emit(answer_data(answer) | (extra or {}))
            elif self.as_csv:
                from hapagent.report.tidy import write_csv

                write_csv(answer, sys.stdout)
                if answer.design:
                    note(f"Design: {answer.design}")
                for warning in answer.warnings:
                    note(f"Warning: {warning}")
            else:
                from hapagent.report.terminal import answer_text

                show(answer_text(answer, footer))
        finally:  # also when a reader of the pipe has left
            self._write_files(answer, question)

    def finish(self) -> None:
        if self._wants_files and not self._answers:
            note("No file was written: only a study's answer has a report, figures and a table.")
        if self._failed:
            sys.exit(HapagentError.exit_status)

    def _output(self, path: Path) -> Output:
        return as_output(path, self.force, self._inputs)

    def _write_files(self, answer: "Answer", question: str) -> None:
        if not self._wants_files:
            return
        from hapagent.report.save import export_table, save_figures, write_report

        suffix = f"-{self._answers}" if self._answers > 1 else ""
        for export in (path.with_stem(path.stem + suffix) for path in self.exports):
            with self._despite_failure(export):
                note(wrote(export_table(answer, self._output(export))) + _left_out(answer, export))
        if self.figures:
            with self._despite_failure(self.figures):
                drawn = [
                    save_figures(answer, self.figures, kind, suffix=suffix, force=self.force)
                    for kind in self.formats
                ]
                note(wrote([*chain(*drawn)]) if drawn[0] else "This answer has no figure.")
        if self.report:
            report = self.report.with_stem(self.report.stem + suffix)
            with self._despite_failure(report):
                note(wrote([write_report(answer, self._output(report), question)]))

    @contextmanager
    def _despite_failure(self, path: Path) -> Iterator[None]:
        """A file that cannot be written costs only itself, and the exit status."""
        try:
            yield
        except (HapagentError, OSError) as error:
            self._failed = True
            cause = f"Cannot write {path}: {error.strerror}." if isinstance(error, OSError) else error
            note(f"Error: {cause}")


def wrote(files: list[Path]) -> str:
    if len(files) > 2:
        return f"Wrote {len(files)} files to {files[0].parent}."
    return f"Wrote {' and '.join(map(str, files))}."


def _named_paths(arguments: Iterable[Any]) -> list[Path]:
    """Whatever else on the command line may be a file."""
    items = [item for each in arguments for item in (each if isinstance(each, tuple | list) else [each])]
    return [Path(item) for item in items if isinstance(item, str | Path) and not os.path.isdir(item)]


def _left_out(answer: "Answer", export: Path) -> str:
    from hapagent.report.rerun import option_flags

    flags = " ".join(option_flags(answer)) if export.suffix.lower() == ".csv" else ""
    return flags and f" It holds single values only, and so leaves out: {flags}"
