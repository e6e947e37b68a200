"""From the inputs, a request and a moment, to all that a forecast is made from."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property

from scoreline.engine.known import Known, Scenario
from scoreline.engine.state.calendar import Coming, coming_matches
from scoreline.engine.state.prospects import Prospects
from scoreline.engine.state.replay import lock_in
from scoreline.engine.state.what_if import assume
from scoreline.engine.strengths import Strengths
from scoreline.errors import Note, ScorelineError, warn
from scoreline.forecast import cautions
from scoreline.forecast.entrants import years_ahead
from scoreline.forecast.facts import programme_at
from scoreline.forecast.inputs import Inputs, read_inputs, source_names
from scoreline.forecast.moment import A_DAY, Moment, moment_of
from scoreline.forecast.ratings import Ratings, ratings_for, ready_to_fit, with_adjustments
from scoreline.forecast.request import Competition, Request
from scoreline.market.matching import Matched, Matching, TitleOdds
from scoreline.models.base import FittedModel
from scoreline.readers.values.dates import from_day, today
from scoreline.tournament.hosts import with_extra_time
from scoreline.tournament.rules import Tournament
from scoreline.tournament.season.finder import Season
from scoreline.tournament.wording import rules_in_words
from scoreline.wording import counted


@dataclass(frozen=True)
class Situation:
    """What a forecast is made from, and what that was decided from."""

    inputs: Inputs
    request: Request
    scenario: Scenario
    prospects: Prospects  # what can still happen, however unlikely
    ratings: Ratings
    date: datetime.date | None  # it knows nothing from this day on
    season: Season | None  # of a league
    matching: Matching | None  # of the ratings to odds
    today: datetime.date | None  # by which results are due. None where a past tournament is forecast from its eve
    notes: tuple[Note, ...]
    remarks: tuple[str, ...]  # on what was inferred, left out or decided off the pitch

    @cached_property
    def coming(self) -> list[Coming]:
        """The matches still to play whose teams are certain: the dated, the overdue, and then the rest."""
        return coming_matches(self.prospects, today=self.today)

    @property
    def overdue(self) -> list[Coming]:
        """Those whose date has passed."""
        return [match for match in self.coming if match.overdue_since] if self.today else []

    @property
    def knows_odds(self) -> bool:
        """Whether odds moved the ratings. They have no date, so such ratings may know anything."""
        return self.matching is not None or isinstance(self.ratings.model, Matched)

    def heading(self, seed: int | None = None, n: int = 1) -> str:
        """Say what was played, from which ratings and, for a league, by which rules."""
        tournament, request = self.scenario.tournament, self.request
        title = [tournament.name]
        if request.redraw:
            title.append("with its groups drawn afresh")
        if n > 1:
            title.append(f"{n:,} runs")
        if played := len(self.scenario.known.results):
            title.append(f"with {played} of {tournament.match_count} matches played")
        if overdue := len(self.overdue):
            title[-1] += f" and {overdue} overdue" if played else f", with {counted(overdue, 'match')} overdue"
        if request.assume:
            title.append(f"if {' and '.join(request.assume)}")
        ratings = self.ratings.about + (", fixed" if request.fixed_ratings else "")
        lines = [", ".join(title), ratings if seed is None else f"{ratings}; seed {seed}"]
        if self.season:
            lines.append(rules_in_words(self.season))
        lines += self.remarks
        return "\n".join(lines)


def set_up(source: Competition, request: Request) -> Situation:
    """Read the files of a public function, decide its situation, and give the notes as that function's warnings."""
    inputs = ready_to_fit(read_inputs(source, request), request)
    situation = situation_at(inputs, request, moment_of(inputs, request, request.as_of))
    due_by = situation.today
    if due_by and (lag := cautions.on_lag(due_by, situation.coming, situation.scenario, request.max_age)):
        situation = replace(situation, notes=(*situation.notes, lag))
    warn(*situation.notes)
    return situation


def situation_at(inputs: Inputs, request: Request, moment: Moment) -> Situation:
    """Lock in the results, choose the ratings and apply the what-ifs."""
    tournament, season, meetings, passed_over, remarks = programme_at(inputs, request, moment)
    if real := season.rows if season else inputs.results and inputs.results.matches:
        real.refuse_future(real.played_before(moment.results))  # only `played=` may suppose a result
    known = lock_in(tournament, meetings, moment.draws)
    cautions.require_results(inputs, tournament, moment.day)

    ratings, matching = _ratings(inputs, request, moment, tournament, known)
    ratings = with_adjustments(ratings, request)
    if ratings.model.extra_time and tournament.ties and not request.extra_time:
        tournament = with_extra_time(tournament, ratings.model.extra_time)
        known = lock_in(tournament, meetings, moment.draws)

    notes = [
        *inputs.notes,
        *passed_over,
        *cautions.on_results(tournament, known, moment.day),
        *cautions.on_grounds(meetings, known),
        *ratings.notes,
        *cautions.on_hindsight(ratings.model.last_match, tournament, known),
    ]
    date = moment.day or (known.last_date + A_DAY if known.last_date else tournament.start)
    now = moment.day or from_day(today())
    is_replayed = request.redraw or (not known.results and tournament.end and tournament.end < now)
    scenario = _scenario(ratings.model, request, tournament, known)
    scenario = scenario._replace(known=assume(request.assume, scenario))
    notes += scenario.known.notes
    prospects, due_by, once = Prospects(tournament, scenario.known), None if is_replayed else now, dict.fromkeys(notes)
    return Situation(
        inputs, request, scenario, prospects, ratings, date, season, matching, due_by, tuple(once), tuple(remarks)
    )


def _ratings(
    inputs: Inputs, request: Request, moment: Moment, tournament: Tournament, known: Known
) -> tuple[Ratings, Matching | None]:
    """Return the ratings before any adjustments, and how they were matched to odds on the title."""
    weight = request.market_weight
    if request.odds is None:
        if request.odds_format or weight is not None:
            raise ScorelineError("`odds_format=` and `market_weight=` need `odds=`")
        return ratings_for(inputs, request, moment, tournament, known), None
    market = TitleOdds.read(request.odds, request.odds_format, request.odds_seed, request.threads)
    odds_name, notes = source_names([request.odds]), tuple[Note, ...]()
    if weight is None:
        # Abilities have no goals and no venues, so these would be without effect.
        if request.model is not None or request.hosts or request.extra_time or request.home_advantage:
            raise ScorelineError("with `odds=`, other ratings, constants, hosts and extra time need `market_weight=`")
        matching, origin = market.abilities(tournament, known), f"Abilities from {odds_name}"
    else:
        own, about, notes = ratings_for(inputs, request, moment, tournament, known)
        matching = market.blended(own, weight, lambda model: _scenario(model, request, tournament, known))
        origin = f"{about},\nblended with {odds_name} at weight {weight:g}"
    return Ratings(matching.model, f"{matching.evidence.summary}\n{origin}", (*notes, *matching.notes)), matching


def _scenario(model: FittedModel, request: Request, tournament: Tournament, known: Known) -> Scenario:
    years = years_ahead(model, tournament, known)
    return Scenario(tournament, Strengths.of(model, tournament, fixed=request.fixed_ratings, years=years), known)
