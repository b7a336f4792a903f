"""LaTeX's column specifications."""

import re

from hapagent.knowledge.readers.tokens import Stream, Tokens


def separators(specification: Tokens) -> dict[int, Tokens]:
    """What is set before a column, by the column's number from 0: `r@{.}l` parts a number at its point."""
    stream, count, found = Stream(specification), 0, {}
    while (token := stream.token()) and count < 100:
        if token == "*":
            times = "".join(stream.argument())
            repeated = stream.argument()
            stream.push(
                repeated * int(times) if re.fullmatch(r"\d\d?", times) and "*" not in repeated else []
            )
        elif token in ("@", "!"):
            found[count] = stream.argument()
        elif token in ("{", "["):
            stream.until("}" if token == "{" else "]")
        else:
            count += token.isalpha()
    return found
