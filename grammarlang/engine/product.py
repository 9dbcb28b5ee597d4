"""Running automata side by side as one."""

import numpy as np

from grammarlang.engine.arrays import Integers
from grammarlang.engine.kernel import kernel


@kernel
def product(left: Integers, right: Integers, limit: int) -> Integers:
    """The targets of the reachable pairs of states, numbered breadth first; empty past `limit` states."""
    room = min(len(left) * len(right), limit)
    targets = np.empty((room, left.shape[1]), np.uint32)
    pairs = np.zeros((room, 2), np.uint32)
    # The pairs that share a left state are chained, and most chains hold only one.
    newest = np.full(len(left), -1, np.int64)
    older = np.full(room, -1, np.int64)
    newest[0] = 0
    state, found = 0, 1
    while state < found:
        for symbol in range(left.shape[1]):
            one, other = left[pairs[state, 0], symbol], right[pairs[state, 1], symbol]
            target = newest[one]
            while target >= 0 and pairs[target, 1] != other:
                target = older[target]
            if target < 0:
                if found == room:
                    return targets[:0]
                target = found
                pairs[target, 0], pairs[target, 1] = one, other
                older[target], newest[one] = newest[one], target
                found += 1
            targets[state, symbol] = target
        state += 1
    return targets[:found]


@kernel
def project(joint: Integers, part: Integers) -> Integers:
    """The state that `part` is in at each state of a product that determines it."""
    states = np.zeros(len(joint), np.uint32)
    for state in range(len(joint)):
        for symbol in range(joint.shape[1]):
            states[joint[state, symbol]] = part[states[state], symbol]
    return states
