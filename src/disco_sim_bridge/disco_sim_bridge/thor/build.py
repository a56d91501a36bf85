"""Finds AI2-THOR's executable, and downloads it only when nothing else is amiss."""

import sys

from disco_core.errors import BadInput
from disco_sim_bridge.thor.requirements import check_binary, check_display, client_version


def ready_binary(binary: str) -> str:
    client_version()
    check_display()
    if binary:
        return check_binary(binary)
    from urllib.request import Request, build_opener

    from disco_sim_bridge.thor.clients import usual_build

    build = usual_build()
    if not build.executable.exists():
        try:
            with build_opener().open(Request(build.url, method="HEAD"), timeout=20) as answer:
                megabytes = int(answer.headers["Content-Length"]) / 1e6
            print(f"Downloading AI2-THOR, {megabytes:,.0f} MB, to {build.executable.parent}", file=sys.stderr)
            build.download()
        except Exception as error:  # the package raises no narrower kind
            cure = "try again, or unzip it yourself and give its program as --thor-binary"
            raise BadInput(f"could not download {build.url} ({error}); {cure}") from error
    return str(build.executable)
