# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""One walk through matches in order of date, which finds who played in which division, and when."""

import numpy as np

cimport cython
from libc.stdint cimport int64_t

cpdef enum:
    NONE = -1  # in place of a division
    CUP = -2  # in place of a competition's division: its matches say nothing of who belongs where

cdef enum:
    REMEMBERED = 32  # opponents of a team that has no division
    SUMMER = 60  # days without a match that end a team's season
    FEWEST_TEAMS = 6  # in a division
    VOTES = 3  # matches against one other division that move a team into it
    VOTING_DAYS = 45
    LONGEST_PAUSE = 14  # days that one break adds to a division's clock
    ABSENCE = 120  # days on that clock after which a team has left

cdef double CLOSED = 0.7  # the share of their matches that teams must play among themselves to be a division
cdef double KEPT = 0.96  # of form, from one match to the next: a season of 38 leaves a fifth
FORM_KEPT = KEPT

cdef struct Team:
    int64_t division, spell
    int64_t clock  # its division's, at its last match there
    int64_t candidate, votes, first_vote, last_voter  # the other division whose teams it has been playing
    int64_t met, season_start, last_day  # while it has no division
    int64_t circle  # the last circle of opponents that it was counted in

cdef struct Spell:
    int64_t team, division, previous, first_day, lasts
    double form, played

cdef struct Division:
    int64_t clock, last_day

# NumPy's types for arrays of those.
cdef Team a_team
cdef Spell a_spell
cdef Division a_division
_TEAM = np.asarray(<Team[:1]> &a_team).dtype
_SPELL = np.asarray(<Spell[:1]> &a_spell).dtype
_DIVISION = np.asarray(<Division[:1]> &a_division).dtype


def walk(matches, const int64_t[::1] order, const int64_t[::1] competition, const int64_t[::1] known):
    """Return every spell of a team in a division, and the divisions of each match's home and away team.

    `order` lists the matches by date, and `known` has each competition's division, or NONE, or CUP.

    A spell has its team and division, the team's `previous` spell or NONE, its `first_day`, whether it `lasts`, and
    the `form` that it ended in: wins less losses, out of `played` matches. In both, older matches count for less.
    """
    cdef const Py_ssize_t[:] home = matches.home, away = matches.away
    cdef const int64_t[:] day = matches.day
    cdef const double[:] home_goals = matches.home_goals, away_goals = matches.away_goals
    cdef int64_t[:, ::1] sides = np.empty((2, order.shape[0]), np.int64)
    cdef Walker walker = Walker(len(matches.teams), order.shape[0], max(np.max(known) + 1, 0))
    cdef Py_ssize_t i, k
    with nogil:
        for i in range(order.shape[0]):
            k = order[i]
            walker.today = day[k]
            walker.meet(home[k], away[k], known[competition[k]])
            sides[0, k], sides[1, k] = walker.teams[home[k]].division, walker.teams[away[k]].division
            if sides[0, k] == sides[1, k] != NONE and known[competition[k]] != CUP:
                walker.record(home[k], home_goals[k], away_goals[k])
                walker.record(away[k], away_goals[k], home_goals[k])
        for i in range(walker.teams.shape[0]):
            if walker.division_of(i) != NONE:
                walker.spells[walker.teams[i].spell].lasts = True
    return np.array(walker.spells.base[:walker.spell_count]), sides.base


@cython.final
cdef class Walker:
    cdef Team[::1] teams
    cdef int[:, ::1] opponents
    cdef Spell[::1] spells
    cdef Division[::1] divisions
    cdef int64_t today, spell_count, division_count, circle

    def __init__(self, teams, matches, known_divisions):
        blank = np.zeros(teams, _TEAM)
        blank["division"] = blank["spell"] = blank["candidate"] = NONE
        blank["last_day"] = -2**40
        self.teams = blank
        self.opponents = np.empty((teams, REMEMBERED), np.intc)
        # A match moves at most its two sides. A founder has played at least one match since it last had a division.
        self.spells = np.empty(4 * matches, _SPELL)
        self.divisions = np.zeros(known_divisions + matches, _DIVISION)
        self.division_count = known_divisions

    cdef void meet(self, Py_ssize_t home, Py_ssize_t away, int64_t known) noexcept nogil:
        """Learn from one match where its teams belong."""
        cdef int64_t ours = self.division_of(home), theirs = self.division_of(away)
        if known >= 0:
            if ours != known:
                self.join(home, known, self.today)
            if theirs != known:
                self.join(away, known, self.today)
        elif known != CUP:
            self.vote(home, away, theirs)
            self.vote(away, home, ours)
            if self.teams[home].division == NONE:
                self.remember(home, away)
            if self.teams[away].division == NONE:
                self.remember(away, home)

    cdef void record(self, Py_ssize_t team, double scored, double conceded) noexcept nogil:
        """Note a team's match in its own division."""
        cdef Spell* spell = &self.spells[self.teams[team].spell]
        cdef Division* division = &self.divisions[spell.division]
        division.clock += min(max(self.today - division.last_day, 0), LONGEST_PAUSE)
        division.last_day = self.today
        self.teams[team].clock = division.clock
        spell.form = KEPT * spell.form + (<int> (scored > conceded) - <int> (scored < conceded))
        spell.played = KEPT * spell.played + 1

    cdef int64_t division_of(self, Py_ssize_t code) noexcept nogil:
        """A team has left once its division has long gone on without it. A gap in the results is no absence."""
        cdef Team* team = &self.teams[code]
        if team.division != NONE and self.divisions[team.division].clock - team.clock > ABSENCE:
            team.division = NONE
        return team.division

    cdef void join(self, Py_ssize_t code, int64_t division, int64_t since) noexcept nogil:
        cdef Team* team = &self.teams[code]
        self.spells[self.spell_count] = Spell(code, division, team.spell, since, False, 0, 0)
        team.division, team.spell, team.clock = division, self.spell_count, self.divisions[division].clock
        team.votes = team.met = 0
        self.spell_count += 1

    cdef void vote(self, Py_ssize_t code, Py_ssize_t opponent, int64_t division) noexcept nogil:
        """Move a team that keeps playing another division's teams. A cup tie does not: league matches come between."""
        cdef Team* team = &self.teams[code]
        if self.today - team.first_vote > VOTING_DAYS:
            team.votes = 0
        if team.votes > 0 and (division != team.candidate or division == team.division):
            team.votes -= 1
        elif division != NONE and division != team.division and (team.votes == 0 or opponent != team.last_voter):
            if team.votes == 0:
                team.candidate, team.first_vote = division, self.today
            team.votes += 1
            team.last_voter = opponent
            if team.votes == VOTES:
                self.join(code, division, team.first_vote)

    cdef void remember(self, Py_ssize_t code, Py_ssize_t opponent) noexcept nogil:
        """Note the opponent of a team without a division, and now and then see whether they have one together."""
        cdef Team* team = &self.teams[code]
        if self.today - team.last_day > SUMMER:
            team.met = 0
        if team.met == 0:
            team.season_start = self.today
        team.last_day = self.today
        self.opponents[code, team.met % REMEMBERED] = opponent
        team.met += 1
        if team.met >= 2 * (FEWEST_TEAMS - 1) and team.met % 2 == 0:
            self.found_division(code)

    cdef void found_division(self, Py_ssize_t code) noexcept nogil:
        """Make a division of a team and its opponents, if they mostly play each other."""
        cdef Py_ssize_t[REMEMBERED + 1] members
        cdef double[REMEMBERED + 1] inside
        cdef Py_ssize_t i, member, size = 0, closed = 0
        self.circle += 1
        for i in range(-1, min(self.teams[code].met, REMEMBERED)):
            member = code if i < 0 else self.opponents[code, i]
            if self.teams[member].circle != self.circle and self.is_free(member):
                self.teams[member].circle = self.circle
                members[size] = member
                size += 1
        for i in range(size):
            inside[i] = self.share_in_circle(members[i])
            closed += inside[i] > CLOSED
            if 4 * (i + 1 - closed) > size:  # a quarter of them play too much elsewhere
                return
        if closed >= FEWEST_TEAMS:
            for i in range(size):
                if inside[i] > CLOSED:
                    self.join(members[i], self.division_count, self.teams[members[i]].season_start)
            self.division_count += 1

    cdef bint is_free(self, Py_ssize_t code) noexcept nogil:
        return self.teams[code].division == NONE and self.teams[code].met >= FEWEST_TEAMS - 1

    cdef double share_in_circle(self, Py_ssize_t code) noexcept nogil:
        cdef Py_ssize_t i, inside = 0, count = min(self.teams[code].met, REMEMBERED)
        for i in range(count):
            inside += self.teams[self.opponents[code, i]].circle == self.circle
        return <double> inside / count
