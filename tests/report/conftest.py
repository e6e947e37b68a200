from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NAMES = ["<script>alert(1)</script>", "[bold]Rovers[/bold]", "$x$ United", "=1+1"]


@pytest.fixture(scope="session")
def league_file():
    return ROOT / "data" / "samples" / "premier-league.csv"


@pytest.fixture
def odd_names():
    """Names that HTML, rich, matplotlib and a spreadsheet would each obey."""
    return NAMES


@pytest.fixture
def odd_cup(tmp_path):
    """The arguments for a cup among those teams, with one match played."""
    teams = ", ".join(f'"{name}"' for name in NAMES)
    (tmp_path / "cup.toml").write_text(
        f'version = 1\nname = "<b>Odd</b> Cup"\n[[stage]]\nname = "group"\ngroups.A = [{teams}]\n'
        '[[stage]]\nname = "final"\nties = { 1 = "1A v 2A" }\n'
    )
    lines = [f"{name},{k / 10},0.1\n" for k, name in enumerate(NAMES)]
    (tmp_path / "ratings.csv").write_text("team,attack,defense\n" + "".join(lines))
    (tmp_path / "played.csv").write_text(
        f"date,home_team,away_team,home_score,away_score,neutral\n2026-01-01,{NAMES[0]},{NAMES[3]},2,1,true\n"
    )
    return [tmp_path / "cup.toml", "--ratings", tmp_path / "ratings.csv", "--played", tmp_path / "played.csv"]
