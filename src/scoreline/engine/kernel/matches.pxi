# Ninety minutes. Each step writes the home side's goals to row `goals` and the away side's to the next row.


cdef void fill(Block* block, const Fill* step) noexcept nogil:
    memset(cell(block, step.first), step.value, step.count * STRIDE)


cdef inline const float* venue_rates(Block* block, int venue) noexcept nogil:
    return block.rate_table + <size_t>2 * venue * block.teams * block.teams


cdef inline void share_rates(const float* rates, const float* home_attack, const float* away_attack, size_t defense,
                             float shared, Floats both, Floats home, Floats away) noexcept nogil:
    """Take the rate of the goals that both sides get out of each side's own."""
    cdef float ours, theirs
    cdef size_t draw
    for draw in range(DRAWS):  # vectorised
        ours = capped(rates[0] * home_attack[draw] * away_attack[defense + draw])
        theirs = capped(rates[1] * home_attack[defense + draw] * away_attack[draw])
        both[draw] = shared * min(ours, theirs)
        home[draw], away[draw] = ours - both[draw], theirs - both[draw]


cdef void prepare_fixture(Block* block, const PlayFixture* step, Limits* limits) noexcept nogil:
    """Work out the limits of the shared goals and of each side's own, for the ratings now in play."""
    cdef float* rates = block.part[0]
    cdef float* terms = block.part[1]
    cdef float* left = block.part[2]
    cdef uint64_t fractions = split_mix(&block.random.single)
    cdef int part, at, pair
    share_rates(venue_rates(block, step.venue) + 2 * (step.home_team * block.teams + step.away_team),
                block.factors + step.home_team * DRAWS, block.factors + step.away_team * DRAWS, block.teams * DRAWS,
                block.shared, rates, rates + DRAWS, rates + 2 * DRAWS)
    for part in range(not block.shared, 3):
        at = part * DRAWS
        start_limits(limits + part, rates + at, terms + at, left + at, fractions >> 16 * part, min(block.reuse, 8))
    for part in range(not block.shared, 3):
        at = part * DRAWS
        for pair in range((limits[part].depth + 1) // 2):
            write_limits(<Places>limits[part].rows[2 * pair], 2 * pair, rates + at, terms + at, left + at)
    limits.pool = block.pool


cdef void play_fixture(Block* block, const PlayFixture* step) noexcept nogil:
    cdef Limits* limits = block.limits + 3 * step.limits * (block.reuse > 1)
    cdef uint8_t* both = block.nothing
    cdef int side
    if step.home_part and not ever_equal(cell(block, step.home_part), cell(block, step.away_part)):
        return
    if block.reuse == 1 or limits.pool != block.pool:
        prepare_fixture(block, step, limits)
    if block.shared:
        both = block.scratch[0]
        draw_by_limits(block, limits, block.nothing, both)
    for side in range(2):
        draw_by_limits(block, limits + 1 + side, both, cell(block, step.goals + side))


cdef inline void find_places(const uint32_t* home, const uint32_t* away, uint16_t teams, bint uncertain,
                             Places pairings, Places forms) noexcept nogil:
    """Write where each lane's pairing is, and each side's form, in the planes of `rates_in`."""
    cdef uint32_t word, plane, ours, theirs, sets
    for word in range(LANES // 4):  # vectorised
        sets = word % (DRAWS // 4) * 0x10001
        for plane in range(4):
            ours, theirs = home[word] >> 8 * plane & 255, away[word] >> 8 * plane & 255
            pairings[plane * PLANE + word] = ours * teams + theirs
            if uncertain:
                forms[plane * PLANE + word] = (ours | theirs << 16) * DRAWS + sets + set_of(plane) * 0x10001


cdef inline void fetch_rates(Block* block, int venue, bint uncertain, uint32_t* meetings, bint counts) noexcept nogil:
    """Put the rates in the place of what `find_places` wrote. This is bound by loads and stores, so it joins them."""
    cdef const double* table = <double*>venue_rates(block, venue)
    cdef const double* at_home = <double*>block.form + 2 * venue * block.teams * DRAWS
    cdef const double* away = at_home + block.teams * DRAWS
    cdef const uint32_t* places
    cdef size_t pairings[4]
    cdef size_t homes[4]
    cdef size_t aways[4]
    cdef size_t turn, plane, k
    cdef float* rates
    for plane in range(4):
        for turn in range(LANES // 16):
            rates = block.rates + plane * PLANE + 4 * turn
            places = <uint32_t*>rates
            for k in range(4):
                pairings[k], homes[k], aways[k] = places[k], places[STRIDE + k] & 0xFFFF, places[STRIDE + k] >> 16
                if counts:
                    meetings[pairings[k]] += 1
            if uncertain:
                fetch_pairs(at_home, homes, away, aways, rates, rates + STRIDE)
            else:
                fetch_pairs(table, pairings, NULL, NULL, rates, rates + STRIDE)


cdef void look_up_rates(Block* block, int home, int away, int venue, int tally) noexcept nogil:
    """Find the rates of the teams in rows `home` and `away`, and count the pairings if there is a tally for them."""
    cdef const uint32_t* homes = <uint32_t*>cell(block, home)
    cdef const uint32_t* aways = <uint32_t*>cell(block, away)
    cdef int lane
    if block.uncertain:
        find_places(homes, aways, block.teams, True, <Places>block.rates, <Places>block.rates + STRIDE)
    else:
        find_places(homes, aways, block.teams, False, <Places>block.rates, NULL)
    if tally < 0 and block.uncertain:
        fetch_rates(block, venue, True, NULL, False)
    elif tally < 0:
        fetch_rates(block, venue, False, NULL, False)
    elif block.uncertain:
        fetch_rates(block, venue, True, block.tallies + tally, True)
    else:
        fetch_rates(block, venue, False, block.tallies + tally, True)
    for lane in range(block.live, LANES if tally >= 0 else 0):
        block.tallies[tally + cell(block, home)[lane] * block.teams + cell(block, away)[lane]] -= 1


cdef void play_pairing(Block* block, const PlayPairing* step) noexcept nogil:
    """Play a match between whoever stands in rows `home` and `away`.

    Shared goals leave the margin as it is, so they are left out where only that will be read. Where they may be, they
    have generators of their own, so that nothing else changes with them.
    """
    cdef uint8_t* both = block.nothing
    look_up_rates(block, step.home, step.away, step.venue, step.meetings)
    if block.shared and (step.tells_score or not step.margin_decides):
        both = block.scratch[0]
        find_digits(block, Share(0, block.shared))
        draw_by_rates(block, &block.aside if step.margin_decides else &block.random, &NINETY, Share(0, block.shared),
                      block.nothing, both)
    find_digits(block, Share(1, -block.shared))
    draw_by_rates(block, &block.random, &NINETY, Share(1, -block.shared), both, cell(block, step.goals))


cdef inline void decide(Floats uniforms, Floats chances, Places home, Places away) noexcept nogil:
    cdef uint32_t wins
    cdef int word, k
    for word in range(LANES // 4):  # vectorised
        wins = 0
        for k in range(4):
            wins |= <uint32_t>(uniforms[k * (LANES // 4) + word] * <float>UNIT < chances[k * PLANE + word]) << 8 * k
        home[word], away[word] = wins, wins ^ 0x01010101


cdef void play_decider(Block* block, const PlayDecider* step) noexcept nogil:
    """Play a match for a model without draws, whose rates are the chances of winning. It ends 1-0 or 0-1."""
    look_up_rates(block, step.home, step.away, step.venue, step.meetings)
    draw_uniforms(block, block.part[0])
    decide(block.part[0], block.rates, <Places>cell(block, step.goals), <Places>cell(block, step.goals + 1))


cdef inline void find_pairing(uint8_t* home, uint8_t* away, uint8_t home_value, uint8_t away_value,
                              Bytes found) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        found[lane] &= mask(home[lane] == home_value) & mask(away[lane] == away_value)


cdef void force_score(Block* block, const ForceScore* step) noexcept nogil:
    """Overrule the match just played, in the lanes where it is the one meant."""
    cdef const int32_t* limits = items(block, step.limits)
    cdef const int32_t* score
    cdef uint8_t* found = block.scratch[0]
    cdef uint8_t* goals = cell(block, step.goals)
    cdef uint8_t* extra_goals = cell(block, step.extra_goals)
    cdef uint8_t* next = found
    cdef int lane, side
    memset(found, 255, LANES)
    find_pairing(cell(block, step.home), cell(block, step.away), step.home_team, step.away_team, found)
    if step.first_leg:
        find_pairing(cell(block, step.first_leg), cell(block, step.first_leg + 1),
                     step.first_home_goals, step.first_away_goals, found)
    while (next := <uint8_t*>memchr(next, 255, found + LANES - next)) != NULL:
        lane = next - found
        next += 1
        score = items(block, step.scores) + 4 * draw_from(&block.random, limits, step.limits.count)
        for side in range(2):
            goals[side * STRIDE + lane] = score[side]
            rates_in(block, lane)[side * STRIDE] = block.digits[side][lane] = 0  # its extra time is given too
            if step.extra_goals:
                extra_goals[side * STRIDE + lane] = score[2 + side]
