# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The loop of odds.py: a small root to find for each of many matches, which SciPy would take one at a time."""

import numpy as np

from libc.math cimport exp, isnan, sqrt

cdef enum:
    MOST_STEPS = 30
    MOST_GOALS = 100

cdef struct Outlook:
    double lead, lead_by_home, lead_by_away  # the chance of a home win less that of an away win, and its slopes
    double over, over_by_own, over_by_shared  # the chance of over 2.5 goals, and its slopes


def goal_rates(const double[:] lead, const double[:] over, double shared):
    """Return the rates that give each `lead` and each chance of `over` 2.5 goals. NaN where there are none."""
    cdef double[:, ::1] rates = np.full((2, lead.shape[0]), np.nan)
    cdef Py_ssize_t k, favourite
    with nogil:
        for k in range(lead.shape[0]):
            if not isnan(lead[k] + over[k]):
                favourite = lead[k] < 0
                _solve(abs(lead[k]), over[k], shared, &rates[favourite, k], &rates[1 - favourite, k])
    return rates.base


cdef void _solve(double lead, double over, double shared, double* favourite, double* underdog) noexcept nogil:
    """Newton's method, for a side that is at least as likely to win as to lose."""
    cdef double total = 2.7 + 4.3 * (over - 0.5)
    cdef double gap = min(0.98 * lead * sqrt(total) * (1 + lead * lead / 3), 0.9 * total)
    cdef double high = (total + gap) / 2, low = (total - gap) / 2
    cdef double lead_by_low, over_by_low, determinant, step_high, step_low
    cdef Outlook at
    for _ in range(MOST_STEPS):
        at = _outlook(high - shared * low, low - shared * low, shared * low)
        lead_by_low = (1 - shared) * at.lead_by_away - shared * at.lead_by_home
        over_by_low = (1 - 2 * shared) * at.over_by_own + shared * at.over_by_shared
        determinant = at.lead_by_home * over_by_low - lead_by_low * at.over_by_own
        step_high = ((lead - at.lead) * over_by_low - (over - at.over) * lead_by_low) / determinant
        step_low = ((over - at.over) * at.lead_by_home - (lead - at.lead) * at.over_by_own) / determinant
        high = min(max(high + step_high, high / 2), 2 * high)
        low = min(max(low + step_low, low / 2), 2 * low)
        if abs(step_high) + abs(step_low) < 1e-4:  # the next step would be its square
            favourite[0], underdog[0] = high, low
            return


cdef inline Outlook _outlook(double home, double away, double both) noexcept nogil:
    """From the rates of each side's own goals, and of those that both score."""
    cdef double scores = exp(-home), concedes = exp(-away), concedes_fewer = 0, one_fewer = 0
    cdef double none = scores * concedes * exp(-both), own = home + away
    cdef double win = 0, draw = 0, win_by_one = 0, scored_fewer = 0, loss_by_one = 0, share
    cdef int goals
    for goals in range(1, MOST_GOALS):
        win += scores * concedes_fewer
        draw += scores * concedes
        win_by_one += scores * one_fewer
        loss_by_one += scored_fewer * concedes
        concedes_fewer += concedes
        scored_fewer, one_fewer, share = scores, concedes, 1.0 / goals
        scores *= home * share
        concedes *= away * share
        if scores < 1e-11 and goals > home:
            break
    return Outlook(
        2 * win + draw - 1, draw + loss_by_one, -draw - win_by_one,
        1 - none * (1 + own + own * own / 2 + both), none * (own * own / 2 + both), none * (own + own * own / 2 + both),
    )
