# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Carry out a plan for blocks of tournaments. It trusts the plan: planner.py lays out everything."""

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memset

include "block.pxi"
include "random.pxi"
include "poisson.pxi"
include "matches.pxi"
include "knockout.pxi"
include "ranking.pxi"
include "lots.pxi"
include "tallies.pxi"

cdef Step _blank
STEP_FIELDS = tuple(<object>_blank)


cdef void play_block(Block* block, const Step* steps, int length) noexcept nogil:
    cdef const Step* step = steps
    block.next_limits = block.limits
    while step < steps + length:
        if step.op == FILL:
            memset(cell(block, step.target), step.start, step.size * STRIDE)
        elif step.op == PLAY_FIXTURE:
            play_fixture(block, step)
        elif step.op == PLAY_PAIRING:
            play_pairing(block, step)
        elif step.op == PLAY_DECIDER:
            play_decider(block, step)
        elif step.op == FORCE:
            force_score(block, step)
        elif step.op == SETTLE:
            settle(block, step)
        elif step.op == AWARD:
            award(block, step)
        elif step.op == TABLE:
            add_up(block, step)
        elif step.op == ADD:
            add_totals(block, step)
        elif step.op == SPLIT:
            split(block, step)
        elif step.op == REPEAT:
            if split_any(block, step):
                step = steps + step.target
                continue
        elif step.op == LOTS:
            draw_lots(block, step)
        elif step.op == KNOWN_LOTS:
            known_lots(block, step)
        elif step.op == WEIGHTED_LOTS:
            weighted_lots(block, step)
        elif step.op == PICK_TEAM or step.op == PICK_TOTAL:
            pick(block, step)
        elif step.op == SEAT:
            seat(block, step)
        elif step.op == TALLY:
            tally(block, step)
        elif step.op == SUM:
            add_to_tally(block, step)
        step += 1


cdef void prepare_fixtures(Block* block, const Step* steps, int length) noexcept nogil:
    cdef int k
    block.next_limits = block.limits
    for k in range(length):
        if steps[k].op == PLAY_FIXTURE:
            prepare_fixture(block, steps + k)


cdef class Player:
    """The memory in which one thread plays one plan. `cells` and `totals` hold the rows of the last block."""

    cdef Block* block
    cdef const int32_t[:, ::1] steps
    cdef const float[:, ::1] spread
    cdef int reuse
    cdef list owned
    cdef readonly object cells, totals, tallies

    def __init__(self, plan):
        cdef const int32_t[::1] lists = plan.lists
        cdef const float[:, :, :, ::1] rates = plan.rates
        cdef const float[::1] lot_weights = plan.lot_weights
        cdef int teams = rates.shape[1]
        self.steps, self.spread, self.reuse, self.owned = plan.steps, plan.spread, plan.reuse, [plan]
        self.block = block = <Block*>self.reserve(sizeof(Block))
        memset(block, 0, sizeof(Block))
        block.teams, block.shared, block.wide, block.uncertain = teams, plan.shared, plan.wide, len(plan.spread) > 0
        block.lists, block.rate_table, block.lot_weights = &lists[0], &rates[0, 0, 0, 0], &lot_weights[0]
        block.before = <uint8_t*>self.reserve(teams * STRIDE)
        block.hat = <float*>self.reserve(len(lot_weights) * STRIDE * 4)
        block.form = <uint32_t*>self.reserve(teams * DRAWS * 4)
        block.limits = <int8_t*>self.reserve(plan.fixtures * 3 * (MOST_GOALS + 3) * DRAWS)
        block.cells = <uint8_t*>self.reserve(plan.cell_rows * STRIDE)
        self.cells = self.owned.pop().reshape(-1, STRIDE)[:, :LANES]
        block.totals = <char*>self.reserve(plan.total_rows * STRIDE << block.wide)
        self.totals = self.owned.pop().view(np.int16 if plan.wide else np.int8).reshape(-1, STRIDE)[:, :LANES]
        block.tallies = <uint32_t*>self.reserve(plan.tally_size * 4)
        self.tallies = self.owned.pop().view(np.int32)
        # Row t holds team t, so that a named team and a place are read alike. No team or rank equals the next row.
        self.cells[:teams] = np.arange(teams)[:, None]
        self.cells[teams] = 255

    cdef void* reserve(self, Py_ssize_t size) except NULL:
        memory = np.empty(size + 64, np.uint8)
        cdef size_t address = memory.ctypes.data
        cdef Py_ssize_t skip = -address % 64
        self.owned.append(memory[skip:skip + size])
        return <void*>(address + skip)

    def play(self, uint64_t key, int runs, const float[:, :, ::1] normals, watch=None):
        """Play `runs` tournaments, and leave their counts in `tallies`.

        Ratings are drawn anew every `plan.reuse` blocks, from the next set of `normals`. After each block,
        `watch` is called with the number of lanes that count.
        """
        cdef Block* block = self.block
        cdef const Step* steps = <const Step*>&self.steps[0, 0]
        cdef int number
        cdef bint watched = watch is not None
        self.tallies[:] = 0
        with nogil:
            for number in range((runs + LANES - 1) // LANES):
                if number % self.reuse == 0:
                    seed_random(block, ~key, number)
                    if block.uncertain:
                        draw_form(block, &self.spread[0, 0], &normals[number // self.reuse, 0, 0])
                    prepare_fixtures(block, steps, self.steps.shape[0])
                seed_random(block, key, number)
                block.live = min(runs - number * LANES, LANES)
                play_block(block, steps, self.steps.shape[0])
                if watched:
                    with gil:
                        watch(block.live)
