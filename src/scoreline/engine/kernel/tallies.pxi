# Counting what happened in the lanes that are live.


cdef inline void find_cells(uint8_t* first, uint8_t* second, uint8_t last_row, uint8_t columns,
                            Shorts cells) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        cells[lane] = min(first[lane], last_row) * columns + min(second[lane], <uint8_t>(columns - 1))


cdef void tally(Block* block, const Step* step) noexcept nogil:
    """Count the pairs of values in rows `home` and `away`, capped to fit the table `target` of `count` by `size`."""
    cdef uint32_t* counts = block.tallies + step.target
    cdef int lane
    find_cells(cell(block, step.home), cell(block, step.away), step.count - 1, step.size, block.index)
    for lane in range(block.live):
        counts[block.index[lane]] += 1


cdef inline void add_by_team(Block* block, const Step* step, Total* values) noexcept nogil:
    cdef uint8_t* team = cell(block, step.home)
    cdef uint32_t* sums = block.tallies + step.target
    cdef int32_t whole = 0
    cdef int lane, live = block.live
    if step.home < block.teams:  # the same team in every lane
        for lane in range(live):
            whole += values[lane]
        sums[step.home] += whole
    else:
        for lane in range(live):
            sums[team[lane]] += values[lane]


cdef void add_to_tally(Block* block, const Step* step) noexcept nogil:
    """Add the total in row `goals` to the sum, in the tally `target`, of the team in row `home`."""
    if block.wide:
        add_by_team(block, step, <int16_t*>total(block, step.goals))
    else:
        add_by_team(block, step, <int8_t*>total(block, step.goals))
