"""The errors that users see. Each carries the exit status that the command line gives it."""

import importlib.util


class HapagentError(Exception):
    """The job failed. The message says what is wrong, where, and what to do."""

    exit_status = 1


class UsageError(HapagentError):
    """The command or call was put wrongly."""

    exit_status = 2


class Refusal(HapagentError):
    """A validator refused the input, or the question cannot be answered without a guess."""

    exit_status = 3
    study: str | None = None  # the study that was asked for, once that is known


class UnusedInput(Refusal, UsageError):
    """A value was given that the answer would not rest on."""


def require_extra(module: str, extra: str, feature: str) -> None:
    """Fail with the install command if an optional dependency is absent."""
    if importlib.util.find_spec(module) is None:
        raise HapagentError(
            f"{feature} needs the '{extra}' extra. In a clone of hapagent, run: pip install '.[{extra}]'"
        )
