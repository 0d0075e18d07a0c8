"""The `earful` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python ignores this signal, but a command ends quietly once nobody reads its output.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(_native.run_command([b"earful", *map(os.fsencode, sys.argv[1:])]))


if __name__ == "__main__":
    main()
