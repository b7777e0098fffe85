"""Prints a line for each of many seeded JSON texts: the text, and the canonical form that Python gives it."""

import json
import math
import random
import struct
import sys

CHARACTERS = 'aAz_0 "\\/\b\f\n\r\t\x00\x1f\x7f\x85é\u0301\u2028\ufeff\uff5e\uffff😀\U0010ffff'


def number(dice: random.Random) -> str:
    digits = str(dice.getrandbits(dice.choice([3, 20, 53, 64, 200])))
    spellings = [
        digits,
        f"{digits}.{dice.getrandbits(40)}",
        f"{digits}{dice.choice('eE')}{dice.randint(-400, 240):+04}",
        repr(abs(struct.unpack("d", dice.randbytes(8))[0])),
        # Short binary fractions are where the last digit ties.
        f"{dice.getrandbits(dice.randint(1, 53)) / 2 ** dice.randint(0, 40):.45f}",
        repr(2.0 ** dice.randint(-1074, 1023)),
        repr(math.nextafter(10.0 ** dice.randint(-7, 23), dice.choice([0, math.inf]))),
    ]
    spelling = dice.choice(spellings)
    return dice.choice(["", "-"]) + (spelling if math.isfinite(float(spelling)) else "0")


def word(dice: random.Random) -> str:
    return "".join(dice.choices(CHARACTERS, k=dice.randint(0, 4)))


def document(dice: random.Random, depth: int) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=dice.random() < 0.5)

    comma = dice.choice([",", ", ", "\r\n,\t"])
    size = dice.randint(0, 6)
    sort = dice.choice(["number", "number", "string", "literal"] + ["list", "object"] * depth)
    if sort == "list":
        return "[" + comma.join(document(dice, depth - 1) for _ in range(size)) + "]"
    if sort == "object":
        keys = dict.fromkeys(word(dice) for _ in range(size))
        return "{" + comma.join(f"{quoted(key)} :{document(dice, depth - 1)}" for key in keys) + "}"
    if sort == "literal":
        return dice.choice(["true", "false", "null"])
    return number(dice) if sort == "number" else quoted(word(dice))


def main() -> None:
    dice = random.Random(6)
    for _ in range(int(sys.argv[1])):
        text = document(dice, 3)
        canonical = json.dumps(json.loads(text), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        print(json.dumps([text, canonical]))


if __name__ == "__main__":
    main()
