"""Small studies in plain JSONL and as tables, for tests of what makes a comparison fair."""

from tests.events import assigned, checked


def arm(name, round_id="r1", tasks=20, models=("m", "m"), each=lambda lane, task: {}):
    """A lane for each model. `each` adds to the result of a lane's task, by their numbers."""
    for lane, model in enumerate(models):
        yield assigned(f"{name}-{lane}", name, round_id=round_id, model=model)
        for task in range(tasks):
            fields = {"passed": (lane + task) % 3 > 0} | each(lane, task)
            yield checked(f"{name}-{lane}", f"t{task}", round_id=round_id, **fields)


def late(below):
    return lambda lane, task: {"timed_out": task < below}


def table(path, arms=("baseline", "tool"), tasks=range(3)):
    rows = [f"{a},{n},t{t},{(n + t) % 2}\n" for a in arms for n in (1, 2) for t in tasks]
    path.write_text("arm,trial,task,passed\n" + "".join(rows))
    return path


def details(ledger, flag):
    return sorted(ledger.sql(f"select detail from evidence_flags where flag = '{flag}'")["detail"])
