"""A seed gives one answer, however the work is shared out; and bad arguments stop before the kernel."""

import hashlib
import itertools
import sys
import threading
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from engine.cups import final, league, ratings_for, scoring
from pandas.testing import assert_frame_equal

import scoreline as sl
from scoreline import workers
from scoreline.engine import kernel
from scoreline.engine.running._weave import weave


def stages(**keywords):
    return sl.simulate("world-cup-2026", **{"n": 150_001, "seed": 7, **keywords}).stages


def test_any_number_of_threads():
    for threads in (2, 3, 16):
        assert_frame_equal(stages(threads=threads), stages(threads=1), check_exact=True)
    assert not stages(seed=8).equals(stages())


def test_other_processes():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert_frame_equal(stages(executor=pool), stages(), check_exact=True)


def test_simulations_at_the_same_time_do_not_disturb_each_other():
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: stages(seed=seed), range(4)))
    for seed, table in enumerate(together):
        assert_frame_equal(table, stages(seed=seed), check_exact=True)


def on_every_build(play):
    answers = []
    for build in kernel.BUILDS:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(kernel, "Player", import_module(build).Player)
            answers.append(play())
    for answer in answers[1:]:
        assert_frame_equal(answer, answers[0], check_exact=True)


@pytest.mark.skipif(len(kernel.BUILDS) < 2, reason="this processor runs only one build")
def test_every_build_plays_the_same_world_cups():
    on_every_build(stages)
    on_every_build(lambda: stages(fixed_ratings=True))


@pytest.mark.sanitize
@pytest.mark.parametrize("rows", [1, 7, 8, 9, 104])
@pytest.mark.parametrize("runs", [1, 255, 256, 1000])
def test_weaving_is_transposing(rows, runs):
    table = np.random.default_rng(rows).integers(0, 256, (rows, runs), np.uint8)
    np.testing.assert_array_equal(weave(list(table)), table.T.ravel())


def test_scorelines_name_more_teams_than_a_signed_byte_holds():
    rules = league([f"Team {number}" for number in range(130)])
    matches = sl.scorelines(rules, ratings_for(rules), n=2, seed=1)
    assert set(pd.concat([matches["home_team"], matches["away_team"]]).value_counts()) == {2 * 129}
    assert matches["winner"].isna().all()


def test_the_stream_of_a_seed_changes_only_on_purpose():
    matches = sl.scorelines(league("ABC"), scoring(A=2, B=1, C=0.5), n=2000, seed=1)
    ties = sl.scorelines(final(), scoring(A=2, B=1), n=2000, seed=1)
    goals = np.concatenate([rows[["home_score", "away_score"]].to_numpy(np.uint8) for rows in (matches, ties)])
    assert hashlib.sha256(goals.tobytes()).hexdigest()[:12] == "3ca16a364d8f"


@pytest.mark.parametrize("n", [1, 1023, 1025, 40_000])
def test_stages_count_the_very_tournaments_that_scorelines_gives(n):
    matches, forecast = sl.scorelines("euro-2024", n=n, seed=3), sl.simulate("euro-2024", n=n, seed=3)
    titles = matches.query("stage == 'final'")["winner"].value_counts()
    assert (forecast.stages["champion"] * n).round().to_dict() == titles.to_dict()
    assert forecast.stages["round_of_16"].sum() == pytest.approx(16)
    assert sl.play("euro-2024", seed=3).champion == matches["winner"][50]


def test_counting_more_changes_nothing():
    assert_frame_equal(stages(detail=True), stages(), check_exact=True)


def test_a_large_forecast_counts_positions_from_the_start():
    told, rules = [], league("AB")
    forecast = sl.simulate(rules, ratings_for(rules), n=6_000_000, progress=lambda done, _: told.append(done))
    assert forecast.positions["position_1"].sum() == pytest.approx(1)
    assert told == sorted(told)


def test_playing_the_runs_again_shows_its_progress(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    forecast = sl.simulate("euro-2024", n=1000)
    assert not capsys.readouterr().err
    assert forecast.scores["share"].sum() == pytest.approx(1)
    assert "Playing the runs again" in capsys.readouterr().err


def test_a_seed_is_chosen_and_told():
    forecast = sl.simulate("euro-2024", n=1000)
    assert_frame_equal(forecast.stages, sl.simulate("euro-2024", n=1e3, seed=forecast.seed).stages)


def test_memory_does_not_grow_with_the_runs():
    def peak(n):
        tracemalloc.start()
        sl.simulate(final(), scoring(A=1, B=1), n=n, seed=1, threads=2)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(30_000_000) < peak(1_000_000) + 200_000


def test_an_interrupt_ends_a_long_run_and_its_threads():
    told, threads = [], threading.active_count()

    def interrupt(done, total):
        told.append((done, total))
        if len(told) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stages(n=10**12, progress=interrupt)
    assert told[0][0] < told[1][0] < 10**6
    assert told[1][1] == 10**12
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        *(({"n": n}, "n must be a whole number from 1") for n in (0, -5, 1.5, np.nan, "9", None, True, 10**13)),
        *(({"threads": threads}, "threads must be") for threads in (0, -1, 10**6)),
        *(({"seed": seed}, "seed must be") for seed in (-1, 0.5, "x")),
        ({"model": sl.Poisson()}, "must be a fitted one"),
        ({"model": scoring(Mexico=1, Spain=1)}, "lack 46 teams of World Cup 2026: Czech Republic, "),
        ({"extra_time": "golden"}, "closest: golden_goal"),
        ({"hosts": "Mexco"}, "closest: Mexico"),
        ({"hosts": "Mexico=9"}, "share of home advantage"),
        ({"as_of": "soon"}, "soon"),
        ({"as_of": "2026-06-24"}, "under way on 2026-06-24: give its results"),
    ],
)
def test_bad_arguments(keywords, message):
    with pytest.raises(sl.ScorelineError, match=message):
        stages(**keywords)


def test_a_mistyped_keyword_is_not_ignored():
    with pytest.raises(TypeError, match="fixed_ratings"):
        stages(fixed_rating=True)


def test_absurd_ratings_name_the_teams():
    with pytest.raises(sl.ScorelineError, match="expect B to score 90 goals against A"):
        sl.simulate(final(), scoring(A=1, B=90))


def test_ratings_that_know_the_tournament_are_pointed_out():
    with pytest.warns(sl.ScorelineWarning, match="after World Cup 2026 began"):
        stages(model=sl.shipped_ratings(), n=10)
