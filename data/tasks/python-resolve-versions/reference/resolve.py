import json
import sys


def key(version):
    parts = [int(part) for part in version.split(".")]
    while parts and parts[-1] == 0:
        parts.pop()
    return parts


def fits(version, bounds):
    return key(bounds[0]) <= key(version) < key(bounds[1])


def resolve(wants, index):
    stack = [({}, list(wants.items()))]
    while stack:
        chosen, needs = stack.pop()
        if any(name in chosen and not fits(chosen[name], bounds) for name, bounds in needs):
            continue
        needs = [(name, bounds) for name, bounds in needs if name not in chosen]
        if not needs:
            return chosen
        name = min(name for name, _ in needs)
        for version in sorted(index.get(name, {}), key=key):
            stack.append(({**chosen, name: version}, [*needs, *index[name][version].items()]))
    return None


if __name__ == "__main__":
    print(json.dumps(resolve(**json.load(sys.stdin))))
