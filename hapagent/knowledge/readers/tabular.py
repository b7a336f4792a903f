"""LaTeX's column specifications."""

import re

from hapagent.knowledge.readers.tokens import Stream, Tokens


def separators(specification: Tokens, types: dict[str, Tokens]) -> dict[int, Tokens]:
    """What is set before a column, by the column's number from 0: `r@{.}l` parts a number at its point.

    What ends each cell of a column, as in `r<{~kW}`, has minus the column's number from 1.
    types: the document's own column types
    """
    stream, count, found = Stream(specification), 0, dict[int, Tokens]()
    while (token := stream.token()) and count < 100:
        if token in types:
            own = separators(types[token], {})
            found |= {column + (count if column >= 0 else -count): text for column, text in own.items()}
            count += 1
        elif token == "<":
            found[-count] = stream.argument()
        elif token == "*":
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
