"""A plain Python freeze, to compare prompt-freeze with: six keys, two hashes and a flag."""

import argparse
import hashlib
import json
import sys
import time


def hashes(prompt_path: str, schema_path: str) -> tuple[str, str]:
    with open(prompt_path, "rb") as prompt, open(schema_path, encoding="utf-8") as schema:
        spelled = json.dumps(json.load(schema), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return hashlib.sha256(prompt.read()).hexdigest(), hashlib.sha256(spelled.encode()).hexdigest()


def main() -> int:
    flags = argparse.ArgumentParser()
    for name in ("prompt", "schema", "ticket", "retry-owner", "out", "check"):
        flags.add_argument(f"--{name}")
    flags.add_argument("--allow-retry", action="store_true")
    given = flags.parse_args()
    prompt_hash, schema_hash = hashes(given.prompt, given.schema)

    if given.out:
        fields = dict(
            ticket=given.ticket,
            retry_owner=given.retry_owner,
            prompt_sha256=prompt_hash,
            schema_sha256=schema_hash,
            frozen_at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            retry_allowed=given.allow_retry,
        )
        with open(given.out, "w", encoding="utf-8") as out:
            json.dump(fields, out, indent=2)
        return 0

    with open(given.check, encoding="utf-8") as stored:
        fields = json.load(stored)
    answers = {
        "prompt_ok": fields["prompt_sha256"] == prompt_hash,
        "schema_ok": fields["schema_sha256"] == schema_hash,
        "retry_allowed": fields["retry_allowed"] is True,
    }
    if all(answers.values()):
        print("MATCH")
        return 0
    print("MISMATCH\n" + " ".join(f"{name}={holds}" for name, holds in answers.items()))
    return 1


if __name__ == "__main__":
    sys.exit(main())
