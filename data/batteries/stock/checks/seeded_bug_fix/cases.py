"""Check that the Click in ./src takes any callable as a type, whatever it chooses to call it."""

import functools
import importlib
import sys

sys.path.insert(0, "src")
click = importlib.import_module("click")
runner = importlib.import_module("click.testing").CliRunner()


class Times:
    def __init__(self, factor):
        self.factor = factor

    def __call__(self, value):
        return int(value) * self.factor


def doubled(value):
    return int(value) * 2


def run(parameter, *arguments):
    @click.command()
    @parameter
    def show(n):
        click.echo(repr(n))

    return runner.invoke(show, arguments, catch_exceptions=False)


for converter, expected in [(Times(3), 30), (functools.partial(int, base=2), 2), (doubled, 20)]:
    option = click.option("--n", type=converter)
    assert run(option, "--n", "10").output == f"{expected}\n", "an option converts"
    assert run(option, "--help").exit_code == 0, "help renders"
    assert run(option, "--n", "ten").exit_code == 2, "a bad value is a usage error"
    argument = click.argument("n", type=converter)
    assert run(argument, "10").output == f"{expected}\n", "an argument converts"
    pair = click.option("--n", type=(converter, str))
    assert run(pair, "--n", "10", "a").output == f"({expected}, 'a')\n", "a tuple converts"

for converter, shown in [(doubled, "--n DOUBLED"), (complex, "--n COMPLEX")]:
    option = click.option("--n", type=converter)
    assert shown in run(option, "--help").output, "functions and classes keep their help text"

print("all cases passed")
