"""What an LLM's turn shows beside its reply."""

from dataclasses import dataclass

from hapagent.parameters.table import Source


@dataclass(frozen=True)
class Account:
    """steps: each tool call and what came of it, in code's words

    quotes: the documents' own words. The text cites the first as [1].
    sections: the title and text of each part of a longer reply
    """

    steps: tuple[str, ...]
    quotes: tuple[Source, ...] = ()
    sections: tuple[tuple[str, str], ...] = ()
