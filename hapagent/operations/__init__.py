"""Everything that hapagent does, as typed functions. Python, commands and tools derive from them."""

from hapagent.operations import computing, documents, reviewing, stored  # noqa: F401
from hapagent.operations.registry import OPERATIONS, Operation

__all__ = ["OPERATIONS", "TOOLS", "Operation"]

#: Those that may be offered to a model. None approves a value, or reaches outside the project.
TOOLS = {name: each for name, each in OPERATIONS.items() if each.for_model is not None}
