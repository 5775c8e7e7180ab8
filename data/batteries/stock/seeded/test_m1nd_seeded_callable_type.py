import click
from click.testing import CliRunner


class SplitOn:
    def __init__(self, separator):
        self.separator = separator

    def __call__(self, value):
        return value.split(self.separator)


def test_option_converts_with_a_callable_instance():
    @click.command()
    @click.option("--tags", type=SplitOn(","))
    def show(tags):
        click.echo(" ".join(tags))

    result = CliRunner().invoke(show, ["--tags", "red,green"])

    assert result.exit_code == 0
    assert result.output == "red green\n"
