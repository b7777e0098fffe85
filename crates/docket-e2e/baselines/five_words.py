"""The least that comparing two logs can cost in Python: hash each one's text and look for five words."""

import hashlib
import sys

WORDS = ["FAIL", "ERROR", "Error", "Traceback", "AssertionError"]


def examine(name: str) -> tuple[str, bool]:
    with open(name, encoding="utf-8", errors="replace") as log:
        text = log.read()
    return hashlib.sha256(text.encode()).hexdigest(), any(word in text for word in WORDS)


if __name__ == "__main__":
    print([examine(name) for name in sys.argv[1:]])
