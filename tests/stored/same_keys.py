"""same_keys.py OLD NEW: each key of a stored JSON report is in today's, with a value of the same type."""

import json
import sys

# A grader acts on these, so their values must stay too.
KEPT_VALUES = {"version", "status", "device", "kind", "severity", "kernel", "line", "ok", "mismatches", "first"}


def compare(old, new, path):
    assert type(old) is type(new) or {type(old), type(new)} == {int, float}, f"{path} has another type"
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{path}.{key} is gone"
            assert key not in KEPT_VALUES or new[key] == value, f"{path}.{key} has changed"
            compare(value, new[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) >= len(old), f"{path} has lost items"
        for index, value in enumerate(old):
            compare(value, new[index], f"{path}[{index}]")


with open(sys.argv[1], encoding="utf-8") as stored, open(sys.argv[2], encoding="utf-8") as current:
    compare(json.load(stored), json.load(current), "report")
