"""Typer loads pydantic, which takes 0.1 s, to check any value. One that is plainly right needs no check."""

import re
from functools import partial
from pathlib import Path
from typing import Any


def skip_plain_checks(params: list[Any]) -> None:
    for param in params:
        param.process_value = partial(_value, param)


def _value(param: Any, ctx: Any, value: Any) -> Any:
    kind = param.type_descriptor.item_type
    if value in (None, ()) and not param.required:
        return None
    if value and (kind in (str, Path) or (kind is int and re.fullmatch("[1-9][0-9]{0,8}", value))):
        return kind(value) if isinstance(value, str) else list(map(kind, value))
    return type(param).process_value(param, ctx, value)
