"""Points Python's editable installs at replay-gate's scratch copy, in place of the user's checkout."""

import os
import sys


def _redirect() -> None:
    here = os.path.dirname(__file__)
    with open(os.path.join(here, "paths"), "rb") as file:
        copy, *checkouts = map(os.fsdecode, file.read().split(b"\0"))

    def in_copy(path: str) -> str:
        for checkout in checkouts:
            if (path + "/").startswith(checkout + "/") and not path.startswith(copy):
                return copy + path[len(checkout) :]
        return path

    sys.path[:] = [in_copy(path) for path in sys.path if path != here]
    # setuptools maps packages to folders in a module of its own.
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            mapping, namespaces = getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})
            mapping.update({package: in_copy(path) for package, path in mapping.items()})
            namespaces.update({package: list(map(in_copy, paths)) for package, paths in namespaces.items()})

    # This file hides any other of its name, which must still run.
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


_redirect()
