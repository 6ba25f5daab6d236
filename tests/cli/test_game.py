import json

import pytest

from bot.cli import main
from tests.rules.written.test_reading import EXAMPLES


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "lantern.toml").write_text(EXAMPLES[0])
    return path


def test_a_file_is_checked(file, capsys):
    assert main(["game", "check", str(file)]) == 0
    assert "triumph, success, setback" in capsys.readouterr().out
    file.write_text(EXAMPLES[0].replace("target", "targt"))
    assert main(["game", "check", str(file)]) == 2
    assert capsys.readouterr().err.startswith("Line 10: ")
    assert main(["game", "check", str(file.parent)]) == 2
    assert "I cannot read" in capsys.readouterr().err


def test_a_file_is_rolled_and_has_odds(file, capsys):
    main(["roll", "--json", "--game", str(file), "--faces=6,5", "+2 vs 9"])
    assert json.loads(capsys.readouterr().out)[0]["degree"] == "triumph"
    main(["odds", "--json", "--game", str(file), "+2"])
    degrees = json.loads(capsys.readouterr().out)["degrees"]
    assert degrees == pytest.approx({"triumph": 6 / 36, "success": 20 / 36, "setback": 10 / 36})
