from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("study", "flag"), [("energy", "--hourly"), ("power-control", "--export"), ("propeller", "--samples")]
)
def test_an_output_never_overwrites_a_parameter_file(cli, study, flag):
    table = '{"parameters": []}'
    Path("design.json").write_text(table)
    run = cli("solve", study, "--params", "design.json", flag, "./design.json")
    assert run.exit_code == 2
    assert "would be overwritten" in run.stderr
    assert Path("design.json").read_text() == table
