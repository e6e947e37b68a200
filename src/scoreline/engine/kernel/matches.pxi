# Ninety minutes. Each step writes the home side's goals to row `goals` and the away side's to the next row.


cdef void draw_form(Block* block, const float* spread, const float* normals) noexcept nogil:
    """Draw DRAWS sets of ratings, in pairs with opposite errors. `spread` is the Cholesky factor of their covariance."""
    cdef float error[DRAWS]
    cdef int size = 2 * block.teams
    cdef int rating, other, draw
    cdef float* form
    for rating in range(size):
        memset(error, 0, sizeof(error))
        for other in range(rating + 1):
            for draw in range(DRAWS // 2):
                error[draw] += spread[rating * size + other] * normals[other * (DRAWS // 2) + draw]
        form = block.form + (rating % block.teams) * DRAWS * 2 + rating // block.teams
        for draw in range(DRAWS // 2):
            error[draw] = max(min(error[draw], <float>20), <float>-20)
            form[4 * draw] = exponential(error[draw])
            form[4 * draw + 2] = exponential(-error[draw])


cdef inline const float* venue_rates(Block* block, int venue) noexcept nogil:
    return block.rate_table + <size_t>venue * block.teams * block.teams * 2


cdef inline void apply_form(Floats table, Floats home_form, Floats away_form, bint uncertain, int lanes,
                            Floats home, Floats away) noexcept nogil:
    cdef int lane
    cdef float scored, conceded
    for lane in range(lanes):
        scored, conceded = table[2 * lane], table[2 * lane + 1]
        if uncertain:
            scored = min(scored * home_form[2 * lane] * away_form[2 * lane + 1], <float>HIGHEST_RATE)
            conceded = min(conceded * away_form[2 * lane] * home_form[2 * lane + 1], <float>HIGHEST_RATE)
        home[lane], away[lane] = scored, conceded


cdef inline void share_rates(Floats home, Floats away, float shared, int lanes,
                             Floats both, Floats home_only, Floats away_only) noexcept nogil:
    """Take the rate of the goals that both sides get out of each side's own."""
    cdef int lane
    cdef float common
    for lane in range(lanes):
        common = shared * min(home[lane], away[lane])
        both[lane], home_only[lane], away_only[lane] = common, home[lane] - common, away[lane] - common


cdef void prepare_fixture(Block* block, const Step* step) noexcept nogil:
    """Work out the thresholds of a match between the teams `home` and `away`, for the ratings now in play."""
    cdef const uint64_t* table = <const uint64_t*>venue_rates(block, step.venue)
    cdef int draw, side
    for draw in range(DRAWS):
        block.pairs[0][draw] = table[step.home * block.teams + step.away]
    apply_form(<float*>block.pairs[0], block.form + step.home * DRAWS * 2, block.form + step.away * DRAWS * 2,
               block.uncertain, DRAWS, block.rates[0], block.rates[1])
    share_rates(block.rates[0], block.rates[1], block.shared, DRAWS, block.part[0], block.part[1], block.part[2])
    for side in range(0 if block.shared else 1, 3):
        write_limits(block, block.part[side])


cdef void play_fixture(Block* block, const Step* step) noexcept nogil:
    cdef uint8_t* both = block.nothing
    cdef int side
    if block.shared:
        both = block.scratch[0]
        draw_by_limits(block, 4, block.nothing, both)
    for side in range(2):
        draw_by_limits(block, 8, both, cell(block, step.goals + side))


cdef inline void pair_up(Bytes home, Bytes away, uint16_t teams, Shorts index) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        index[lane] = home[lane] * teams + away[lane]


cdef void look_up_rates(Block* block, const Step* step) noexcept nogil:
    """Find the rates of the teams in rows `home` and `away`, and count the pairings in tally `target`."""
    cdef const uint64_t* table = <const uint64_t*>venue_rates(block, step.venue)  # both rates in one move
    cdef const uint64_t* form = <const uint64_t*>block.form
    cdef uint8_t* home = cell(block, step.home)
    cdef uint8_t* away = cell(block, step.away)
    cdef uint32_t* meetings = block.tallies + step.target
    cdef size_t lane, row, draw, pairing, live = block.live
    pair_up(home, away, block.teams, block.index)
    for lane in range(live):
        pairing = block.index[lane]
        block.pairs[0][lane] = table[pairing]
        meetings[pairing] += 1
    for lane in range(live, LANES):
        block.pairs[0][lane] = table[block.index[lane]]
    if block.uncertain:
        for row in range(LANES // DRAWS):
            for draw in range(DRAWS):
                lane = row * DRAWS + draw
                block.pairs[1][lane] = form[<size_t>home[lane] * DRAWS + draw]
                block.pairs[2][lane] = form[<size_t>away[lane] * DRAWS + draw]
    apply_form(<float*>block.pairs[0], <float*>block.pairs[1], <float*>block.pairs[2], block.uncertain, LANES,
               block.rates[0], block.rates[1])


cdef inline void add_goals(Bytes more, Bytes goals) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        goals[lane] += more[lane]


cdef void play_pairing(Block* block, const Step* step) noexcept nogil:
    """Play a match between whoever stands in rows `home` and `away`."""
    cdef int side
    cdef float* rates
    look_up_rates(block, step)
    if block.shared:
        share_rates(block.rates[0], block.rates[1], block.shared, LANES, block.part[0], block.part[1], block.part[2])
        draw_by_rates(block, block.part[0], 3, LANES, block.scratch[0])
    for side in range(2):
        rates = &block.part[1 + side][0] if block.shared else &block.rates[side][0]
        draw_by_rates(block, rates, 7, LANES, cell(block, step.goals + side))
        if block.shared:
            add_goals(block.scratch[0], cell(block, step.goals + side))


cdef inline void decide(Shorts bits, float low_bits, Floats chance, Bytes home, Bytes away) noexcept nogil:
    cdef int lane
    cdef uint8_t won
    for lane in range(LANES):
        won = <float>bits[lane] + low_bits < chance[lane] * <float>65536
        home[lane], away[lane] = won, 1 - won


cdef void play_decider(Block* block, const Step* step) noexcept nogil:
    """Play a match for a model without draws, whose rates are the chances of winning. It ends 1-0 or 0-1."""
    look_up_rates(block, step)
    fill_random(block, block.bits, 2 * LANES)
    decide(block.bits, uniform(block), block.rates[0], cell(block, step.goals), cell(block, step.goals + 1))


cdef void force_score(Block* block, const Step* step) noexcept nogil:
    """Overrule the match just played, in lanes where rows `home` and `away` hold the two teams that head the list.

    Then come `count` scores to draw from, each as (cumulative chance in 31 bits, home goals, away goals).
    """
    cdef const int32_t* teams = block.lists + step.items
    cdef const int32_t* score
    cdef uint8_t* home = cell(block, step.home)
    cdef uint8_t* away = cell(block, step.away)
    cdef uint8_t* goals = cell(block, step.goals)
    cdef int lane
    cdef int32_t u
    for lane in range(LANES):
        if home[lane] == teams[0] and away[lane] == teams[1]:
            score = teams + 2
            u = below(block, 0x7FFFFFFF) if step.count > 1 else 0
            while u >= score[0]:
                score += 3
            goals[lane], goals[STRIDE + lane] = score[1], score[2]
            block.rates[0][lane] = block.rates[1][lane] = 0  # a given score includes extra time
