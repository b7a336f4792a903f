"""An LLM's sections, quotes and steps, for a terminal and as JSON data."""

from dataclasses import asdict
from typing import Any

from hapagent.agent.llm.account import Account
from hapagent.report.plain import wrap


def account_data(account: Account | None) -> dict[str, Any]:
    if account is None:
        return {}
    sections = [{"title": title, "text": text} for title, text in account.sections]
    data = {"quotes": list(map(asdict, account.quotes)), "steps": account.steps}
    return data | ({"sections": sections} if sections else {})


def account_paragraphs(account: Account | None) -> list[str]:
    if account is None:
        return []
    quotes = [
        wrap(f'[{number}] {quote}: "{" ".join(quote.quote.split())}"', "  ", "      ")
        for number, quote in enumerate(account.quotes, 1)
    ]
    steps = [wrap(" ".join(step.split()), "  ", "      ") for step in account.steps]
    lead = "An LLM chose the steps and the words; code filled in the numbers and the quotes."
    sections = [f"{title}\n{wrap(text, '  ')}" for title, text in account.sections]
    return [*sections, *filter(None, ["\n".join(quotes)]), "\n".join([wrap(lead), *steps])]
