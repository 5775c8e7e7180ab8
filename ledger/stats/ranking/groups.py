"""Which arms share enough tasks to be ranked together?"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import reduce
from operator import and_
from statistics import median_low


def comparable_groups(tasks_by_arm: Mapping[str, Iterable[Hashable]]) -> list[list[str]]:
    """Largest first. A group shares at least half as many tasks as its middle arm has."""
    numbers: dict[Hashable, int] = {}
    masks = {
        arm: sum(1 << numbers.setdefault(task, len(numbers)) for task in set(tasks))
        for arm, tasks in sorted(tasks_by_arm.items())
    }
    overlap = {
        arm: sum((mask & masks[other]).bit_count() for other in masks if other != arm)
        for arm, mask in masks.items()
    }
    groups = []
    while masks:
        is_whole = is_comparable([*masks.values()])
        group = [*masks] if is_whole else grown(max(masks, key=overlap.__getitem__), masks)
        groups.append(sorted(group))
        masks = {arm: mask for arm, mask in masks.items() if arm not in group}
    return sorted(groups, key=len, reverse=True)


def grown(seed: str, masks: Mapping[str, int]) -> list[str]:
    """Add the arm that costs the fewest tasks, for as long as the group stays comparable."""
    group, shared = [seed], masks[seed]
    while others := {arm: (shared & masks[arm]).bit_count() for arm in masks if arm not in group}:
        nearest = max(others, key=others.__getitem__)
        if not is_comparable([masks[arm] for arm in (*group, nearest)]):
            break
        group.append(nearest)
        shared &= masks[nearest]
    return group


def is_comparable(masks: list[int]) -> bool:
    return 2 * reduce(and_, masks).bit_count() >= median_low(mask.bit_count() for mask in masks)
