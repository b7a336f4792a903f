"""Where a project's documents, tables and runs are kept."""

import os
from pathlib import Path

from hapagent.errors import UsageError

FOLDER = ".hapagent"


def find_workspace() -> Path:
    """`HAPAGENT_WORKSPACE`, else the nearest `.hapagent` from here up, else where a new one would go."""
    if chosen := os.environ.get("HAPAGENT_WORKSPACE"):
        return Path(chosen).expanduser().absolute()
    here = Path.cwd()
    return next((f / FOLDER for f in (here, *here.parents) if (f / FOLDER).is_dir()), here / FOLDER)


def stored_path(path: Path, workspace: Path) -> Path:
    """Relative inside the workspace's project, so that the project can be moved or shared whole."""
    for project in (workspace.parent, workspace.parent.resolve()) if workspace.name == FOLDER else ():
        if path.is_relative_to(project):
            return path.relative_to(project)
    return path


def find_project() -> Path:
    """The folder that holds the workspace, or the current one if the workspace is kept elsewhere."""
    workspace = find_workspace()
    return (workspace.parent if workspace.name == FOLDER else Path.cwd()).resolve()


def in_project(path: Path) -> Path:
    """The path, if it lies in the workspace's project even once links are followed. Else an error."""
    project = find_project()
    if "\0" in str(path) or not Path(os.path.realpath(os.path.expanduser(path))).is_relative_to(project):
        raise UsageError(f"{path} is outside the project, {project}. Copy it there first.")
    return path
