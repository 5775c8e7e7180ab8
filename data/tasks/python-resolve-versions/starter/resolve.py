import json
import sys


def resolve(wants, index):
    chosen = {}
    pending = list(wants.items())
    while pending:
        name, (low, high) = pending.pop()
        if name in chosen:
            continue
        fitting = [version for version in index[name] if low <= version < high]
        if not fitting:
            return None
        chosen[name] = max(fitting)
        pending.extend(index[name][chosen[name]].items())
    return chosen


if __name__ == "__main__":
    print(json.dumps(resolve(**json.load(sys.stdin))))
