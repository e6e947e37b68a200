# How often each team reaches each stage after each result of some matches, counted in one pass.
#
# A set of lanes is a bit mask: a word for each set of drawn ratings, and in it a bit for each lane that has that set.


cdef void note_result(Block* block, const NoteResult* step) noexcept nogil:
    cdef uint8_t* found = block.scratch[0]
    cdef uint8_t* ours = cell(block, step.goals + step.turned)
    cdef uint8_t* theirs = cell(block, step.goals + 1 - step.turned)
    cdef uint8_t* target = cell(block, step.target)
    cdef int16_t widest = step.widest, margin
    cdef int lane
    memset(found, 255, LANES)
    find_pairing(cell(block, step.home), cell(block, step.away), step.home_team, step.away_team, found)
    for lane in range(LANES):  # vectorised
        margin = max(min(<int16_t>(ours[lane] - theirs[lane]), widest), <int16_t>-widest)
        target[lane] ^= (target[lane] ^ <uint8_t>(widest - margin)) & found[lane]


cdef void mark_teams(Block* block, uint8_t* teams, uint16_t* reached) noexcept nogil:
    cdef int turn, draw
    for turn in range(LANES // DRAWS):
        for draw in range(DRAWS):
            reached[teams[turn * DRAWS + draw] * DRAWS + draw] |= 1 << turn


cdef inline void mark_result(Bytes results, uint8_t result, Shorts lanes) noexcept nogil:
    cdef int turn, draw
    cdef uint16_t marks
    for draw in range(DRAWS):  # vectorised
        marks = 0
        for turn in range(LANES // DRAWS):
            marks |= <uint16_t>(1 << turn) & -<uint16_t>(results[turn * DRAWS + draw] == result)
        lanes[draw] = marks


cdef void weigh_draws(Block* block, int home, int away, const float* tilt, Wide weights) noexcept nogil:
    """Weigh each set of ratings by how much less likely it makes a result, so that the result teaches nothing.

    The log of that weight is a quadratic in the errors of the two sides' log rates.
    """
    cdef float* attack = block.errors
    cdef float* defense = block.errors + block.teams * DRAWS
    cdef float ours, theirs, log_weight
    cdef int16_t by_set[DRAWS]
    cdef int draw, word, k
    for draw in range(DRAWS):  # vectorised
        ours = attack[home * DRAWS + draw] + defense[away * DRAWS + draw]
        theirs = attack[away * DRAWS + draw] + defense[home * DRAWS + draw]
        log_weight = tilt[0] + ours * (tilt[1] + ours * tilt[3] + theirs * tilt[4])
        log_weight += theirs * (tilt[2] + theirs * tilt[5])
        log_weight = max(min(log_weight, <float>3.4), <float>-6)  # the weight must fit 15 bits
        by_set[draw] = <int32_t>(exponential(log_weight) * <float>WHOLE_WEIGHT + <float>0.5)
    for word in range(DRAWS // 4):
        for k in range(4):
            weights[4 * word + k] = by_set[set_of(k) + word]


cdef inline int32_t weigh_common(uint16_t* one, uint16_t* other, int16_t* weights) noexcept nogil:
    """Return the weight of the lanes that are in both sets.

    gcc would recognise the usual way to count bits, and use an instruction for it that does not vectorise.
    """
    cdef int32_t weight = 0
    cdef int draw
    cdef uint16_t bits
    for draw in range(DRAWS):  # vectorised
        bits = one[draw] & other[draw]
        bits -= bits >> 1 & 0x5555
        bits = (bits & 0x3333) + (bits >> 2 & 0x3333)
        bits = <uint16_t>(bits + (bits >> 4)) & 0x0F0F
        weight += <int16_t>(<int16_t>(bits + (bits << 8)) >> 8) * weights[draw]
    return weight


cdef void tally_stakes(Block* block, const TallyStakes* step) noexcept nogil:
    """For each match and result, write the weight of its runs, and then of those in which each team got how far."""
    cdef uint16_t lanes[DRAWS]
    cdef int16_t weights[DRAWS]
    cdef uint32_t* counts = block.tallies + step.target
    cdef const int32_t* teams = items(block, step.teams)
    cdef const float* tilt = block.tilts
    cdef uint8_t* results
    cdef int k, match, result, column, by_column = block.teams * DRAWS
    memset(block.reached, 0, 2 * step.columns * by_column)
    for k in range(step.slots.count):
        mark_teams(block, cell(block, items(block, step.slots)[k]),
                   block.reached + items(block, step.slot_columns)[k] * by_column)
    for match in range(step.results.count):
        results = cell(block, items(block, step.results)[match])
        memset(results + block.live, NOBODY, LANES - block.live)
        for result in range(2 * step.widest + 1):
            mark_result(results, result, lanes)
            weigh_draws(block, items(block, step.home_teams)[match], items(block, step.away_teams)[match],
                        tilt, weights)
            counts[0] += weigh_common(lanes, lanes, weights)
            for column in range(step.columns):
                for k in range(step.teams.count):
                    counts[1 + column * step.teams.count + k] += weigh_common(
                        lanes, block.reached + column * by_column + teams[k] * DRAWS, weights)
            counts += 1 + step.columns * step.teams.count
            tilt += 6
