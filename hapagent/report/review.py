"""A document's review, for a terminal and as JSON data."""

from dataclasses import replace
from typing import Any

from hapagent.agent.review import Review
from hapagent.parameters.table import Table
from hapagent.report.data import checked_table_data
from hapagent.report.designs import saved_data, saved_text
from hapagent.report.terminal import checked_text


def review_data(review: Review) -> dict[str, Any]:
    saved = {"saved": saved_data(review.saved)} if review.saved else {}
    return checked_table_data(_with_offers(review), review.checks) | saved


def review_text(review: Review) -> str:
    return saved_text(review.saved) if review.saved else checked_text((_with_offers(review), review.checks))


def _with_offers(review: Review) -> Table:
    offers = tuple(row for row in review.stated.candidates if row.name not in review.table)
    return replace(review.table, candidates=offers)
