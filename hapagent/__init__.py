"""Cited, checked models of high-altitude platforms and their radio links."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hapagent.errors import HapagentError, Refusal, UsageError

if TYPE_CHECKING:
    from hapagent.operations.computing import ask, fit, solve
    from hapagent.operations.documents import check, extract, ingest, search
    from hapagent.report.save import export_table, save_figures, write_report

__version__ = "0.2.0"
__all__ = [
    "HapagentError",
    "Refusal",
    "UsageError",
    "ask",
    "check",
    "export_table",
    "extract",
    "fit",
    "ingest",
    "save_figures",
    "search",
    "solve",
    "write_report",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module 'hapagent' has no attribute '{name}'")
    operation = import_module("hapagent.operations").OPERATIONS.get(name)
    return operation.function if operation else getattr(import_module("hapagent.report.save"), name)
