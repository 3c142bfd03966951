import pytest

import run


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        ([], ""),
        (["--workspace", "test"], ""),
        (["--workspace=mine", "demo"], "demo"),
        (["import", "demo"], "import"),
        (["demo", "--help"], "help"),
    ],
)
def test_the_command_decides_what_is_installed(arguments, command):
    assert run.command_in(arguments) == command
