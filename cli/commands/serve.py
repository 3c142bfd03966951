"""`guestlens serve`."""

from typing import Annotated

import typer

from cli.console import WorkspaceOption, say, workspace_at
from db.errors import GuestlensError

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. The default is this computer only.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workspace: WorkspaceOption = None,
) -> None:
    """Score reviews over HTTP, as `score` does."""
    import socket
    from importlib.util import find_spec
    from ipaddress import ip_address

    if not all(map(find_spec, ("fastapi_offline", "uvicorn"))):
        raise GuestlensError('The web API is an extra. In a clone, run: pip install ".[serve]"')
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise GuestlensError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Give another --port or --host."
        ) from error
    with listener:
        import uvicorn

        from cli.api import scoring_api

        address, port = listener.getsockname()[:2]
        is_local = ip_address(address).is_loopback
        name = f"[{address}]" if ":" in address else address
        api = scoring_api(workspace_at(workspace), ["localhost", name] if is_local else ["*"])
        if not is_local:
            say("Anyone who can reach this address can use the API, with no password.")
        say(f"Serving at http://{name}:{port}/score, described at http://{name}:{port}/docs")
        uvicorn.Server(uvicorn.Config(api, log_level="warning")).run([listener])
