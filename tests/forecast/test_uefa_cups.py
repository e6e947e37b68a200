"""The UEFA cups and the Women's World Cup on their real results."""

import msgspec
import pandas as pd
import pytest
from forecast.leagues import as_results

import scoreline as sl

pytestmark = pytest.mark.filterwarnings("ignore::scoreline.ScorelineWarning")

SCORES = ["home_score", "away_score", "winner"]


def assert_replays(rules, rows, champion, model=None, every=4):
    finished = sl.simulate(rules, model, n=500, seed=1, played=rows)
    assert finished.stages.loc[champion, "champion"] == 1
    assert set(finished.opponents["chance"]) == {1}
    assert finished._simulation.settled(finished.stages).all(axis=None)
    days = rows.loc[rows["date"].between(str(finished.tournament.start), str(finished.tournament.end)), "date"].unique()
    for day in days[1::every]:
        forecast = sl.simulate(rules, model, n=300, seed=1, played=rows, as_of=day)
        settled = forecast._simulation.settled(forecast.stages)
        agrees = forecast.stages == finished.stages.loc[forecast.stages.index]
        assert agrees[settled.columns].where(settled, True).all(axis=None)
    return finished


def real_sides(forecast):
    """Return for each knockout round the teams that might have stood on each side of its ties, from the real ones."""
    met = forecast.opponents.reset_index().set_index(["stage", "team"])["opponent"]
    came_from, sides = {team: {team} for team in forecast.stages.index}, {}
    for stage in forecast.tournament.rounds:
        sides[stage] = {one: came_from[met[stage, team]] for team in met[stage].index for one in came_from[team]}
        came_from |= {team: came_from[team] | came_from[other] for team, other in met[stage].items()}
    return sides


@pytest.mark.parametrize(
    ("season", "draws"), [("2024-25", ["2025-01-31", "2025-02-21"]), ("2025-26", ["2026-01-30", "2026-02-27"])]
)
def test_the_champions_league_on_every_match_day(real_data, season, draws):
    name, rows = f"champions-league-{season}", sl.read_results(real_data / "competitions" / f"ucl_{season}.csv")
    finished = assert_replays(name, rows, "Paris Saint-Germain", every=9)
    sides, (first_draw, second_draw) = real_sides(finished), pd.to_datetime(draws)
    for day in [*rows["date"].unique(), *(pd.to_datetime(draws) + pd.Timedelta(days=1))]:
        earlier = rows["date"] < day
        blanked = rows.assign(**{column: rows[column].where(earlier) for column in SCORES if column in rows})
        files = [rows, blanked, rows[earlier]] if day > first_draw else [rows, blanked]
        whole, *others = (sl.simulate(name, finished.model, n=256, seed=1, played=each, as_of=day) for each in files)
        for other in others:
            pd.testing.assert_frame_equal(other.opponents, whole.opponents, obj=str(day))
        drawn = list(sides) if day > second_draw else ["play_off"] if day > first_draw else []
        offered = whole.opponents[whole.opponents["stage"].isin(drawn)].reset_index()
        assert all(line.opponent in sides[line.stage][line.team] for line in offered.itertuples()), day


def test_liverpool_meet_paris_on_the_morning_of_that_match(real_data):
    rows = real_data / "competitions" / "ucl_2025-26.csv"
    forecast = sl.simulate("champions-league-2025-26", n=2000, seed=1, played=rows, as_of="2026-04-08")
    quarter_final = forecast.opponents.query("team == 'Liverpool' and stage == 'quarter_final'")
    assert quarter_final[["opponent", "chance"]].to_numpy().tolist() == [["Paris Saint-Germain", 1]]


def test_the_womens_world_cup(real_data):
    rows = sl.read_results([real_data / "women" / "results.csv", real_data / "women" / "shootouts.csv"])
    assert_replays("womens-world-cup-2023", rows, "Spain")


@pytest.mark.parametrize(
    ("cup", "file", "champion", "fifth"),
    [("europa", "uel", "Tottenham", "Frankfurt"), ("conference", "uecl", "Chelsea", "Djurg")],
)
def test_the_other_cups_of_2024_25_under_the_rules_of_2026_27(real_data, tmp_path, cup, file, champion, fifth):
    rows = sl.read_results(real_data / "competitions" / f"{file}_2024-25.csv")
    league = rows[:-45]
    teams, fixtures = sorted(set(league["home_team"])), list(league["home_team"] + " v " + league["away_team"])
    stages = [{"name": "league", "groups": {"league": teams}, "fixtures": fixtures}, {"name": "final", "dates": {}}]
    for stage in sl.read_tournament("champions-league-2024-25").contests:  # that season also drew the order of legs
        if stage.name in ("quarter_final", "semi_final"):
            ties = {pot: f"pot {pot} v pot {pot}" for pot in stage.pots}
            stages.append({"name": stage.name, "pots": stage.pots, "ties": ties})
    keys = {"based_on": f"{cup}-league-2026-27", "start": "2024-09-01", "end": "2025-06-01"}
    (tmp_path / "cup.toml").write_bytes(msgspec.toml.encode(keys | {"stage": stages}))
    model = sl.read_ratings(pd.DataFrame({"team": teams, "attack": 0.3, "defense": 0}))
    finished = assert_replays(tmp_path / "cup.toml", rows, next(team for team in teams if champion in team), model, 3)
    assert fifth in finished.standing.index[4]


@pytest.mark.parametrize(("cup", "file", "played"), [("europa", "uel", 72), ("conference", "uecl", 54)])
def test_the_current_cups_take_their_results(real_data, cup, file, played):
    rows = real_data / "more-competitions" / f"{file}_2026-27.csv"
    assert sl.simulate(f"{cup}-league-2026-27", n=100, played=rows).standing["played"].sum() == 2 * played


@pytest.mark.parametrize(("cup", "at_home"), [("champions", 4), ("europa", 4), ("conference", 3)])
def test_each_club_of_the_current_cups_has_as_many_matches_at_home_as_away(cup, at_home):
    fixtures = sl.predict_fixtures(f"{cup}-league-2026-27")
    for side in ("home_team", "away_team"):
        assert fixtures[side].value_counts().tolist() == [at_home] * 36


def test_a_draw_is_known_only_from_its_day(real_data):
    rows = real_data / "competitions" / "ucl_2024-25.csv"
    before, after = (
        sl.simulate("champions-league-2024-25", n=4000, seed=1, played=rows, as_of=day)
        for day in ("2025-01-30", "2025-02-01")
    )
    assert before.pairings("play_off")["chance"].tolist() == pytest.approx([0.5] * 16, abs=0.05)
    assert after.pairings("play_off")["chance"].tolist() == [1] * 8
    assert after.stakes["home_team"].nunique() == 8
    # Paris' half was drawn, and that of the first two clubs was not.
    seeds = after.opponents.query("team == 'Paris Saint-Germain' and stage == 'round_of_16'").set_index("opponent")
    assert seeds["chance"]["Liverpool"] == pytest.approx(seeds["chance"]["Barcelona"], abs=0.05)


def test_invented_results_set_the_real_draws_aside():
    run = sl.play("champions-league-2025-26", seed=1)
    with pytest.warns(sl.ScorelineWarning, match="do not fit the real draws"):
        forecast = sl.simulate("champions-league-2025-26", n=100, played=as_results(run.matches, "2025-09-16", 1))
    assert forecast.stages.loc[run.champion, "champion"] == 1


def test_a_publisher_adds_a_draw_with_its_halves_to_a_built_in_cup(tmp_path):
    pairs = ["18 16", "23 10", "19 14", "22 12", "17 15", "24 9", "20 13", "21 11"]
    drawn = {f"P{number}": "{} league v {} league".format(*pair.split()) for number, pair in enumerate(pairs, 1)}
    stage = {"name": "play_off", "drawn_on": "2027-01-29", "drawn": drawn}
    (tmp_path / "cup.toml").write_bytes(msgspec.toml.encode({"based_on": "champions-league-2026-27", "stage": [stage]}))
    rows = as_results(sl.play("champions-league-2026-27", seed=1).matches[:144], "2026-09-08", 0.5)
    forecast = sl.simulate(tmp_path / "cup.toml", n=20_000, seed=1, played=rows)
    table, met = forecast.standing.index, forecast.opponents.reset_index().set_index(["team", "stage"]).sort_index()
    assert met.loc[[(table[15], "play_off")], "opponent"].tolist() == [table[17]]
    assert set(met.loc[table[15], "round_of_16"]["opponent"]) == set(table[:2])
    assert set(met.loc[table[15], "quarter_final"]["opponent"]) == set(table[[6, 7, 9, 22]])


def test_club_files_and_the_cups_own_go_together(real_data):
    files = [*(real_data / "clubs").glob("[!x]*.csv"), real_data / "competitions" / "ucl_2024-25.csv"]
    forecast = sl.simulate("champions-league-2024-25", n=300, seed=1, results=files, as_of="2025-04-01")
    assert len(forecast._simulation.known.results) == 176
