"""`hapagent docs`"""

import click

from hapagent.cli.output import json_option, show, show_json


@click.group("docs", invoke_without_command=True)
@json_option
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """List, show and remove the library's documents.

    A DOC is a document's name, its path, or a part of its name or title that fits no other.

    \b
    Examples:
      hapagent docs list
      hapagent docs show airship --page 4
      hapagent docs remove old-draft.pdf
    """
    if not ctx.invoked_subcommand:
        ctx.invoke(list_documents, as_json=as_json)


@command.command("list")
@json_option
def list_documents(as_json: bool) -> None:
    """List the documents, marking any whose file has changed or gone.

    \b
    Example:
      hapagent docs list --json
    """
    from hapagent.knowledge.library import Library
    from hapagent.report.library import documents_text, record_data

    library = Library()
    if as_json:
        show_json({"documents": [record_data(record) for record in library.documents()]})
    else:
        show(documents_text(library.documents()))


@command.command("show")
@click.argument("doc")
@click.option("--page", type=int, help="Show this page's text as it was read.")
@json_option
def show_document(doc: str, page: int | None, as_json: bool) -> None:
    """Show where a document came from and the values found in it.

    \b
    Examples:
      hapagent docs show airship.pdf
      hapagent docs show airship --page 4
    """
    from hapagent.knowledge.library import Library
    from hapagent.parameters.files import table_data
    from hapagent.report.library import record_data, record_text
    from hapagent.report.plain import wrap

    library = Library()
    record = library.find(doc)
    if page is None:
        evidence = library.evidence()[record.name]
        data, text = {**record_data(record), **table_data(evidence)}, record_text(record, evidence)
    else:
        found = library.page(record.name, page)
        data, text = {"file": record.name, "page": page, "text": found.text}, wrap(found.text)
    if as_json:
        show_json(data)
    else:
        show(text)


@command.command("remove")
@click.argument("docs", nargs=-1, required=True, metavar="DOC...")
@json_option
def remove_documents(docs: tuple[str, ...], as_json: bool) -> None:
    """Remove documents from the library. Their files are left alone.

    \b
    Example:
      hapagent docs remove old-draft.pdf notes.md
    """
    from hapagent.knowledge.library import Library

    names = Library().remove(*docs)
    if as_json:
        show_json({"removed": names})
    else:
        show("\n".join(f"Removed {name} from the library." for name in names))
