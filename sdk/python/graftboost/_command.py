"""The script `graft`, which becomes the real command."""

import os
import signal
import sys

from ._plugins import offered_folders, prefix


def main() -> None:
    folders = [*offered_folders(), os.environ.get("GRAFT_PLUGIN_PATH", "")]
    os.environ["GRAFT_PLUGIN_PATH"] = os.pathsep.join(filter(None, folders))
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec keeps that.
        signal.signal(number, signal.SIG_DFL)
    os.execv(prefix() / "bin" / "graft", ["graft", *sys.argv[1:]])
