"""The operation by which a person makes a design of a document."""

from typing import TYPE_CHECKING

from hapagent.operations.registry import operation

if TYPE_CHECKING:
    from hapagent.agent.review import Review


@operation("review:review", failed=lambda review: any(check.status == "fail" for check in review.checks))
def review(document: str, decisions: dict[str, str] | None = None, *, save: str | None = None) -> "Review":
    """Accept, correct or reject a document's values, check them, and save them as a design.

    Each decision is NAME=accept, NAME=reject, NAME='offer 2', a value of your own, or NAME='page 3 at 120'
    for the number at that character of the page's text. A settled value with no decision stands.

    save: The design that gets them as a new version, if they pass every check.
    """
    from hapagent.agent.review import review_document

    return review_document(document, decisions or {}, save)
