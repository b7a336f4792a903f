"""`hapagent web`"""

from hapagent.errors import require_extra


def web(*, no_browser: bool = False, port: int | None = None) -> None:
    """Open the workbench in a browser: library, review and design.

    no_browser: Only print its address.
    port: The port on 127.0.0.1. By default 8420, or any if that is taken.
    """
    for module in ("starlette", "uvicorn"):
        require_extra(module, "web", "The workbench")
    from hapagent.web.server import serve

    serve(port, not no_browser)
