"""Cited, checked models of high-altitude platforms and their radio links."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hapagent.errors import HapagentError, Refusal, UsageError

if TYPE_CHECKING:
    from hapagent.assistants import langchain_tools
    from hapagent.operations.computing import ask, describe, fit, quantities, solve
    from hapagent.operations.documents import check, extract, ingest, search, values
    from hapagent.operations.stored import default_design, diff_designs, list_designs, save_design, set_design
    from hapagent.report.save import export_table, save_figures, write_report

__version__ = "0.2.0"
__all__ = [
    "HapagentError",
    "Refusal",
    "UsageError",
    "ask",
    "check",
    "default_design",
    "describe",
    "diff_designs",
    "export_table",
    "extract",
    "fit",
    "ingest",
    "langchain_tools",
    "list_designs",
    "quantities",
    "save_design",
    "save_figures",
    "search",
    "set_design",
    "solve",
    "values",
    "write_report",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module 'hapagent' has no attribute '{name}'")
    registry = import_module("hapagent.operations.registry")
    if name in registry.OPERATIONS:
        return registry.with_arguments_in_errors(registry.OPERATIONS[name].function)
    module = import_module("hapagent.assistants" if name == "langchain_tools" else "hapagent.report.save")
    return registry.with_arguments_in_errors(getattr(module, name))
