"""How `cargo xtask bench speed` talks to a side: `xtask/src/bench/speed/side.rs` has the rules."""

import json
import sys
from collections.abc import Callable
from typing import Any

Workload = dict[str, Any]
Reply = dict[str, Any]
Round = Callable[[], Reply]


def read_workload() -> Workload:
    workload: Workload = json.loads(sys.stdin.readline())
    return workload


def serve(run: Round) -> None:
    """Reply to each further line with one round."""
    while sys.stdin.readline():
        print(json.dumps(run()), flush=True)
