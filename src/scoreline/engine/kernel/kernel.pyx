# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Carry out a plan for blocks of tournaments. It checks no bounds: compile/plan.py has done that."""

import numpy as np

from libc.math cimport M_PI, exp, sqrtf
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memcpy, memset

include "steps.pxi"  # setup.py writes it, from compile/steps.py
include "block.pxi"
include "floats.pxi"
include "random.pxi"
include "ratings.pxi"
include "poisson.pxi"
include "matches.pxi"
include "knockout.pxi"
include "tables.pxi"
include "ranking.pxi"
include "places.pxi"
include "carry.pxi"
include "lots.pxi"
include "pins.pxi"
include "look_ahead.pxi"
include "draws.pxi"
include "tallies.pxi"
include "stakes.pxi"


cdef void play_block(Block* block, int length) noexcept nogil:
    block.next_step = 0
    while block.next_step < length:
        block.next_step += 1
        carry_out(block, &block.steps[block.next_step - 1])


cdef class Player:
    """The memory in which one thread plays one plan. `cells`, `totals` and `errors` are those of the last block."""

    cdef Block* block
    cdef const int32_t[:, ::1] steps
    cdef const float[:, ::1] spread
    cdef list owned
    cdef readonly object cells, totals, errors, tallies

    def __init__(self, plan):
        cdef const int32_t[::1] lists = plan.lists
        cdef const float[:, :, :, ::1] rates = plan.rates * np.float32(UNIT)
        cdef const float[:, :, :, ::1] usual_form = plan.form * np.float32(UNIT ** 0.5)
        cdef const float[::1] lot_weights = plan.lot_weights
        cdef const float[::1] tilts = plan.tilts
        cdef int teams = rates.shape[1]
        self.steps, self.spread, self.owned = plan.steps, plan.spread, [plan]
        self.owned += [rates, usual_form]
        self.block = block = <Block*>self.reserve(sizeof(Block))
        block.teams, block.shared, block.wide, block.uncertain = teams, plan.shared, plan.wide, len(plan.spread) > 0
        block.lists, block.rate_table, block.lot_weights = &lists[0], &rates[0, 0, 0, 0], &lot_weights[0]
        block.steps, block.tilts = <const Step*>&self.steps[0, 0], &tilts[0]
        block.usual_form, block.venues = &usual_form[0, 0, 0, 0], len(usual_form)
        block.nothing = <uint8_t*>self.reserve(teams * STRIDE)
        block.before = <uint8_t*>self.reserve(2 * teams * STRIDE)
        block.keys = <int8_t*>self.reserve(MOST_KEYS * teams * STRIDE * block.wide)
        block.may_be_level = <uint8_t*>self.reserve(teams * teams)
        block.reuse, block.runs_to_a_draw = plan.reuse, plan.runs_to_a_draw
        block.hat = <float*>self.reserve(len(lot_weights) * STRIDE * 4)
        block.form = <float*>self.reserve(usual_form.size * DRAWS * 4)
        block.factors = <float*>self.reserve(2 * teams * DRAWS * 4)
        self.owned[len(self.owned) - 1].view(np.float32)[:] = 1
        block.normals = <float*>self.reserve((teams * DRAWS + LANES) * 4)
        block.limits = <Limits*>self.reserve((plan.fixtures if plan.reuse > 1 else 1) * 3 * sizeof(Limits))
        block.answers, block.answer_count = <uint64_t*>self.reserve(plan.answers * 8), plan.answers
        block.patience = PATIENCE
        block.reached = <uint16_t*>self.reserve(plan.stake_columns * teams * DRAWS * 2)
        block.taken = <int32_t*>self.reserve(plan.pinned_seats * 4)
        block.errors = <float*>self.reserve(2 * teams * DRAWS * 4)
        self.errors = self.owned.pop().view(np.float32).reshape(-1, DRAWS)
        block.cells = <uint8_t*>self.reserve(plan.cell_rows * STRIDE)
        self.cells = self.owned.pop().reshape(-1, STRIDE)[:, :LANES]
        block.totals = <char*>self.reserve(plan.total_rows * STRIDE << block.wide)
        self.totals = self.owned.pop().view(np.int16 if plan.wide else np.int8).reshape(-1, STRIDE)[:, :LANES]
        block.tallies = <uint32_t*>self.reserve(COPIES * plan.tally_size * 4)
        block.tally_size = plan.tally_size
        self.tallies = self.owned.pop().view(np.int32)[:plan.tally_size]
        # Row t holds team t, so that a named team and a place are read alike. No team or rank equals the next row.
        self.cells[:teams] = np.arange(teams)[:, None]
        self.cells[teams] = NOBODY

    cdef void* reserve(self, Py_ssize_t size) except NULL:
        memory = np.zeros(size + 64, np.uint8)
        cdef size_t address = memory.ctypes.data
        cdef Py_ssize_t skip = -address % 64
        self.owned.append(memory[skip:skip + size])
        return <void*>(address + skip)

    def play(self, uint64_t key, int runs, watch=None):
        """Play `runs` tournaments, and leave their counts in `tallies`.

        Ratings are drawn anew every `plan.reuse` blocks. After each block,
        `watch` is called with the number of lanes that count.
        """
        cdef Block* block = self.block
        cdef int number
        cdef bint watched = watch is not None
        self.tallies[:] = 0
        with nogil:
            for number in range((runs + LANES - 1) // LANES):
                if number % block.reuse == 0:
                    seed_random(&block.random, ~key ^ scramble(number))
                    if block.uncertain:
                        draw_form(block, &self.spread[0, 0])
                    block.pool += 1
                seed_random(&block.random, key ^ scramble(number))
                seed_random(&block.aside, split_mix(&block.random.single))
                block.live = min(runs - number * LANES, LANES)
                play_block(block, self.steps.shape[0])
                if watched:
                    with gil:
                        watch(block.live)
            join_copies(block)
