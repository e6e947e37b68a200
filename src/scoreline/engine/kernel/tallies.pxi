# Counting what happened in the lanes that are live.


cdef enum:
    FEW_VALUES = 40  # up to so many, a pass of vector comparisons for each is quicker than counting lane by lane
    HIGH_SCORE = LOW_SCORES * (LOW_SCORES + 2)  # codes that no low score has
    NO_SCORE = HIGH_SCORE - 1


cdef inline void pair_up(const uint8_t* home, const uint8_t* away, uint16_t teams, Shorts pairings) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        pairings[lane] = home[lane] * teams + away[lane]


cdef void count_places(Block* block, int target, size_t lanes) noexcept nogil:
    """Count each lane at its place in a tally, as written in the first row of `index`."""
    cdef uint32_t* counts = block.tallies + target
    cdef size_t word, k, lane, copy = block.tally_size
    cdef uint64_t places
    for word in range(lanes // COPIES):
        places = (<uint64_t*>block.index)[word]
        for k in range(COPIES):
            (counts + k * copy)[places >> 16 * k & 0xFFFF] += 1
    for lane in range(lanes // COPIES * COPIES, lanes):
        counts[block.index[lane]] += 1


cdef void tally_pairs(Block* block, const TallyPairs* step) noexcept nogil:
    pair_up(cell(block, step.first), cell(block, step.second), block.teams, block.index)
    count_places(block, step.target, block.live)


cdef inline uint16_t times_in(const uint8_t* row, uint8_t value) noexcept nogil:
    cdef uint8_t times[64]
    cdef uint16_t total = 0
    cdef int k, turn
    for k in range(64):  # vectorised
        times[k] = 0
        for turn in range(LANES // 64):
            times[k] -= mask(row[64 * turn + k] == value)
    for k in range(64):  # vectorised
        total += times[k]
    return total


cdef void count_bytes(Block* block, const uint8_t* row, int target) noexcept nogil:
    cdef uint8_t lowest = 255, highest = 0
    cdef int lane, value
    for lane in range(LANES):  # vectorised
        lowest, highest = min(lowest, row[lane]), max(highest, row[lane])
    if highest - lowest < FEW_VALUES and block.live == LANES:
        for value in range(lowest, highest + 1):
            block.tallies[target + value] += times_in(row, value)
    else:
        pair_up(block.nothing, row, 0, block.index)
        count_places(block, target, block.live)


cdef void tally(Block* block, const Tally* step) noexcept nogil:
    count_bytes(block, cell(block, step.row), step.target)


cdef inline void code_scores(const uint8_t* goals, const uint8_t* where, const uint8_t* equals,
                             Bytes codes) noexcept nogil:
    cdef int lane
    cdef uint8_t code
    for lane in range(LANES):  # vectorised
        code = goals[lane] * (LOW_SCORES + 1) + goals[STRIDE + lane]
        code ^= (code ^ HIGH_SCORE) & mask(max(goals[lane], goals[STRIDE + lane]) >= <uint8_t>LOW_SCORES)
        codes[lane] = code ^ ((code ^ NO_SCORE) & mask(where[lane] != equals[lane]))


cdef void tally_scores(Block* block, const TallyScores* step) noexcept nogil:
    cdef const uint8_t* goals = cell(block, step.goals)
    cdef uint8_t* codes = block.scratch[0]
    cdef uint8_t* high = codes
    cdef int lane, last = SCORES - 1
    code_scores(goals, cell(block, step.where), cell(block, step.equals), codes)
    memset(codes + block.live, NO_SCORE, LANES - block.live)
    while (high := <uint8_t*>memchr(high, HIGH_SCORE, codes + LANES - high)) != NULL:
        lane = high - codes
        high += 1
        block.tallies[step.high + min(goals[lane], last) * SCORES + min(goals[STRIDE + lane], last)] += 1
    for lane in range(LANES // 2):  # vectorised
        block.index[lane] = codes[lane] * (HIGH_SCORE + 1) + codes[LANES // 2 + lane]
    count_places(block, step.low, LANES // 2)


cdef inline void add_by_team(Block* block, const SumByTeam* step, Total* values) noexcept nogil:
    cdef uint8_t* team = cell(block, step.team)
    cdef uint32_t* sums = block.tallies + step.target
    cdef const uint8_t* zeros = block.nothing
    cdef int32_t whole = 0
    cdef int lane, live = block.live
    if step.team < block.teams:  # the same team in every lane
        for lane in range(live):  # vectorised
            if Total is int8_t:  # there is one instruction for a sum of distances between bytes
                whole += abs(<int><uint8_t>(values[lane] + 128) - <int>zeros[lane])
            else:
                whole += values[lane]
        sums[step.team] += whole - (128 * live if Total is int8_t else 0)
    else:
        for lane in range(live):
            sums[lane % COPIES * block.tally_size + team[lane]] += values[lane]


cdef void sum_by_team(Block* block, const SumByTeam* step) noexcept nogil:
    if block.wide:
        add_by_team(block, step, <int16_t*>total(block, step.total))
    else:
        add_by_team(block, step, <int8_t*>total(block, step.total))


cdef inline void scatter(uint8_t* team, Total* values, Total* by_team) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        by_team[team[lane] * STRIDE + lane] = values[lane]


cdef void note_by_team(Block* block, const NoteByTeam* step) noexcept nogil:
    if step.team < block.teams:  # the same team in every lane
        memcpy(total(block, step.by_team + step.team), total(block, step.total), LANES << block.wide)
    elif block.wide:
        scatter(cell(block, step.team), <int16_t*>total(block, step.total), <int16_t*>total(block, step.by_team))
    else:
        scatter(cell(block, step.team), <int8_t*>total(block, step.total), <int8_t*>total(block, step.by_team))


cdef inline void count_values(Block* block, const TallyByTeam* step, const Total* by_team, Shorts values,
                              Places places) noexcept nogil:
    cdef const uint8_t* teams = cell(block, step.team)
    cdef uint32_t* counts = block.tallies + step.target
    cdef uint16_t lowest = step.lowest, count = step.count, last = count - 1
    cdef size_t lane, word, k, copy = block.tally_size
    if step.team < block.teams and count <= 256:  # the same team in every lane
        by_team += step.team * STRIDE
        for lane in range(LANES):  # vectorised
            block.scratch[0][lane] = min(<uint16_t>(by_team[lane] - lowest), last)
        count_bytes(block, block.scratch[0], step.target + step.team * count)
        return
    for word in range(LANES // 4):
        for k in range(4):
            values[4 * word + k] = by_team[<size_t>teams[4 * word + k] * STRIDE + 4 * word + k]
    for lane in range(LANES):  # vectorised
        places[lane] = <uint32_t>teams[lane] * count + min(<uint16_t>(values[lane] - lowest), last)
    for word in range(block.live // COPIES):
        for k in range(COPIES):
            (counts + k * copy)[places[COPIES * word + k]] += 1
    for lane in range(block.live // COPIES * COPIES, block.live):
        counts[places[lane]] += 1


cdef void tally_by_team(Block* block, const TallyByTeam* step) noexcept nogil:
    if block.wide:
        count_values(block, step, <int16_t*>total(block, step.by_team), block.index, <Places>block.rates)
    else:
        count_values(block, step, <int8_t*>total(block, step.by_team), block.index, <Places>block.rates)


cdef void join_copies(Block* block) noexcept nogil:
    cdef uint32_t* tallies = block.tallies
    cdef size_t copy, k, size = block.tally_size
    for copy in range(1, COPIES):
        for k in range(size):  # vectorised
            tallies[k] += tallies[copy * size + k]
            tallies[copy * size + k] = 0
