"""A process that runs the views' actions, one at a time. The last event of each is `result` or `error`."""

import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError, validate_call

from hapagent.errors import HapagentError, UsageError
from hapagent.web import asking, design, library, review
from hapagent.web.channel import Channel, Stopped

_FUNCTIONS: list[Callable[..., Any]] = [
    *(library.shelf, library.search, library.ingest, library.remove),
    *(review.review, review.page),
    *(design.choices, design.solve, design.save, design.export, asking.ask),
]
ACTIONS = {
    each.__name__: validate_call(config={"arbitrary_types_allowed": True})(each) for each in _FUNCTIONS
}


def run(channel: Channel, request: dict[str, Any]) -> None:
    try:
        if (name := str(request.pop("action", ""))) not in ACTIONS:
            raise UsageError(f"There is no action '{name}'.")
        channel.tell(result=ACTIONS[name](channel, **request))
    except (HapagentError, OSError) as error:
        channel.tell(error=str(error))
    except ValidationError as error:
        channel.tell(error="; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()))
    except Exception as error:
        traceback.print_exc()
        channel.tell(error=f"hapagent has a fault ({error!r}). The terminal shows where.")


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's
    channel = Channel()
    while True:
        with suppress(Stopped):
            run(channel, channel.next_request())
        channel.end()


if __name__ == "__main__":
    main()
