"""What can be asked for: a study, which is the `STUDY` of the module that has its name, or any quantities."""

from importlib import import_module

from hapagent.errors import UsageError
from hapagent.studies.study import Study

STUDY_NAMES = (
    "propulsion",
    "propeller",
    "budget",
    "link",
    "q3e",
    "power-control",
    "spectrum",
    "energy",
    "wind",
    "size",
)


def load_study(name: str) -> Study:
    """name: of a study, or of quantities between commas"""
    spelled = name.strip().lower().replace("_", "-")
    if spelled in STUDY_NAMES:
        study: Study = import_module(f"hapagent.studies.{spelled.replace('-', '_')}").STUDY
        return study
    from hapagent.studies.quantities import study_of

    try:
        return study_of(name.split(","))
    except UsageError as error:
        raise UsageError(f"{error} The studies are: {', '.join(STUDY_NAMES)}.") from None
