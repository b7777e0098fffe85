"""The least that a docket check in Python can do: split lines at a colon, and make four tests."""

import pathlib
import sys

FIELDS: str = (
    "docket_id patch_author failing_check first_command expected actual must_change must_stay "
    "secrets_present practice_host stop_rule clerk steward"
)


def objection(docket: dict[str, str]) -> str:
    blank = [field for field in FIELDS.split() if not docket.get(field)]
    if blank:
        return "missing " + ", ".join(blank)
    tests = {
        "secrets must be no": docket["secrets_present"].lower() == "no",
        "stop rule drifted": docket["stop_rule"] == "one-second-pass-then-human",
        "author cannot clerk their own docket": docket["clerk"] != docket["patch_author"],
    }
    return next((message for message, holds in tests.items() if not holds), "")


def main(path: str) -> int:
    pairs = (line.partition(":") for line in pathlib.Path(path).read_text("utf-8").splitlines())
    why = objection({key.strip(): value.strip() for key, _, value in pairs})
    print(f"reject: {why}" if why else "complete: second pass may be queued once")
    return 1 if why else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
