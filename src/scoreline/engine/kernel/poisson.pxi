# Poisson goals by inversion: a lane draws one byte, and scores a goal for each limit that the byte is below.
#
# Limit k is the chance of more than k goals, in 256ths. It is rounded at random, with the same fraction added for
# every k. That fraction stands for the uniform number's lower bits, so every chance stays exactly what it should be.
# Limits and bytes are both 128 less than that, as processors compare signed bytes.

cdef enum:
    UNIT = 64  # the kernel counts rates in 64ths of a goal
    HIGHEST_PART = 15 * 16  # a higher rate is drawn in parts, so that no chance rounds to 256

cdef float INVERSES[DEEPEST]
INVERSES[:] = [1.0 / (k + 1) for k in range(DEEPEST)]


# When the teams are known beforehand, each set of ratings has its own limits, which may serve for several blocks.

cdef inline void start_limits(Limits* limits, Floats rates, Floats terms, Floats left, uint16_t fraction,
                              int strata) noexcept nogil:
    """Work out one side's chances of no goal and of some, from DRAWS rates. Those become the goals of one part.

    The sets take 1, 2, 4 or 8 evenly spaced fractions in turn. One needs the fewest limits, and more make up for the
    noise of limits that serve many blocks.
    """
    cdef uint32_t spacing = 0x10000 // strata
    cdef int32_t highest = 0
    cdef int k
    for k in range(DRAWS):  # vectorised
        highest = max(highest, <int32_t>rates[k])
    cdef float inverse = <float>1 / <float>UNIT
    limits.parts = 1
    if highest >= HIGHEST_PART:
        limits.parts = highest // HIGHEST_PART + 1
        inverse, highest = inverse / <float>limits.parts, highest // limits.parts
    limits.depth = depth_of(&NINETY, 1, highest // 16 + 1, (0xFFFF - fraction) & (spacing - 1))
    for k in range(DRAWS):  # vectorised
        rates[k] *= inverse
        terms[k] = <float>256 * exponential(-rates[k])
        left[k] = <float>256 - terms[k] + <float><int32_t>((fraction + k % 8 * spacing) & 0xFFFF) * <float>(0.5 ** 16)


cdef void write_limits(Places limits, int goals, Floats rates, Floats terms, Floats left) noexcept nogil:
    """Write the limits for some goals and for one more."""
    cdef uint32_t four
    cdef int word, more, place, k
    for word in range(DRAWS // 4):  # vectorised
        for more in range(2):
            four = 0
            for place in range(4):
                k = place * (DRAWS // 4) + word
                four |= <uint32_t><int32_t>left[k] << 8 * place
                terms[k] *= rates[k] * INVERSES[goals + more]
                left[k] -= terms[k]
            limits[more * (DRAWS // 4) + word] = four ^ 0x80808080U


cdef void draw_by_limits(Block* block, const Limits* limits, const uint8_t* start, uint8_t* goals) noexcept nogil:
    """Write the row `start`, and one draw more."""
    cdef RandomBytes bits
    cdef int _
    for _ in range(limits.parts):
        bits = next_bytes(&block.random)
        count_goals(limits.rows[0], limits.depth, NULL, 0, bits.row, bits.flip, start, goals, LANES)
        start = goals


# Otherwise every lane has a rate of its own. A sum of Poisson counts is one too, so the rate is taken apart: into
# quarters of a goal, 64ths, and a rest. The first two are hexadecimal digits, whose limits can be looked up.

cdef enum:
    MOST_CHANCES = 128

# All that is needed to draw the goals of some share of ninety minutes.
cdef struct Period:
    uint32_t tails[2][16][DEEPEST]  # for each low digit and high one: the chance of more than k goals, in 24 bits
    uint8_t bytes[2][3][DEEPEST * 16]  # the same as the limits are laid out, and byte by byte from the highest
    int32_t chances[MOST_CHANCES]  # see `add_rests`
    double unit  # the goals to expect from a rate of one unit


cdef double chance_up_to(int goals, double rate) noexcept:
    cdef double term = exp(-rate), chance = term
    cdef int k
    for k in range(1, goals + 1):
        term *= rate / k
        chance += term
    return min(chance, 1)


cdef Period period_of(int minutes) noexcept:
    cdef Period period
    cdef double unit = minutes / 90.0 / UNIT
    cdef int goals, digit, place, k
    cdef uint32_t tail
    period.unit = unit
    for goals in range(DEEPEST):
        for digit in range(16):
            for place in range(2):
                tail = <uint32_t>(0xFFFFFF * (1 - chance_up_to(goals, (digit << 4 * place) * unit)) + 0.5)
                period.tails[place][digit][goals] = tail
                for k in range(3):
                    period.bytes[place][k][16 * goals + digit] = (tail >> 16 - 8 * k) - 128
    for goals in range(MOST_CHANCES):
        period.chances[goals] = <int32_t>(0x7FFFFFFF * chance_up_to(goals, 2 * LANES * unit) + 0.5)
    return period


cdef Period NINETY = period_of(90), THIRTY = period_of(30), FIFTEEN = period_of(15)


cdef inline int depth_of(const Period* period, int place, int digit, uint16_t bar) noexcept nogil:
    """Return how many limits of a digit are not 0, when they are rounded up where what is cut off is over `bar`."""
    cdef int k, depth = 0
    for k in range(DEEPEST):  # vectorised
        depth += <int32_t>period.tails[place][digit][k] > bar
    return depth


cdef inline int round_limits(const Period* period, int place, int highest, uint16_t bar, Narrow limits) noexcept nogil:
    """Write the limits of every digit, rounded up where what is cut off is over `bar`. Return how deep they go."""
    cdef const int8_t* whole = <int8_t*>period.bytes[place][0]
    cdef const int8_t* upper = <int8_t*>period.bytes[place][1]
    cdef const int8_t* lower = <int8_t*>period.bytes[place][2]
    cdef int8_t upper_bar = (bar >> 8) - 128, lower_bar = bar - 128
    cdef int k, depth = depth_of(period, place, highest, bar)
    for k in range(16 * 4 * ((depth + 3) // 4)):  # vectorised
        limits[k] = whole[k] - (mask(upper[k] > upper_bar) | (mask(upper[k] == upper_bar) & mask(lower[k] > lower_bar)))
    return depth


cdef inline float capped(float rate) noexcept nogil:
    return min(rate, <float>(HIGHEST_RATE * UNIT))


cdef inline float part_of(const float* rates, size_t side, Share share) noexcept nogil:
    """Return a share of a side's rate. Where that fits the digits, only the shared goals need the cap."""
    if not share.own:
        return share.shared * capped(min(rates[0], rates[1 * STRIDE]))
    cdef float rate = rates[side * STRIDE]
    return rate + share.shared * min(rates[0], rates[1 * STRIDE]) if share.shared else rate


cdef inline void join_digits(const float* rates, Share share, Places home, Places away) noexcept nogil:
    """Join the digits of four planes in a word: shifts are quicker than narrowing each row of numbers."""
    cdef uint32_t ours, theirs
    cdef int word, k
    for word in range(LANES // 4):  # vectorised
        ours = theirs = 0
        for k in range(4):
            ours |= <uint32_t><int32_t>min(part_of(rates + k * PLANE + word, 0, share), <float>255) << 8 * k
            theirs |= <uint32_t><int32_t>min(part_of(rates + k * PLANE + word, 1, share), <float>255) << 8 * k
        home[word], away[word] = ours, theirs


cdef void find_digits(Block* block, Share share) noexcept nogil:
    """Write the whole units of a share of each rate, as far as they fit in a byte."""
    cdef uint8_t ours = 0, theirs = 0
    cdef int lane
    if not share.own:
        join_digits(block.rates, Share(0, share.shared), <Places>block.digits[0], <Places>block.digits[1])
    elif share.shared:
        join_digits(block.rates, Share(1, share.shared), <Places>block.digits[0], <Places>block.digits[1])
    else:
        join_digits(block.rates, Share(1, 0), <Places>block.digits[0], <Places>block.digits[1])
    for lane in range(LANES):  # vectorised
        ours, theirs = max(ours, block.digits[0][lane]), max(theirs, block.digits[1][lane])
    block.highest[0], block.highest[1] = ours, theirs


cdef inline float exact_rate(Block* block, size_t side, size_t lane, Share share) noexcept nogil:
    cdef float* rates = rates_in(block, lane)
    cdef float rate = capped(rates[side * STRIDE])
    return share.own * rate + share.shared * min(rate, rates[(1 - side) * STRIDE]) if share.shared else rate


cdef inline void add_rests(Block* block, Random* random, const Period* period, Share share,
                           uint8_t* goals) noexcept nogil:
    """Add the goals of what is left under a unit. Chances fall at a unit's rate, and the rest's share of them go in."""
    cdef int32_t drawn = below(random, 0x7FFFFFFF)
    cdef uint64_t state = random.single
    cdef uint32_t words[MOST_CHANCES]
    cdef uint32_t rest
    cdef size_t side, lane
    cdef int k, chances = 0
    for k in range(MOST_CHANCES):  # vectorised
        chances += drawn >= period.chances[k]
    for k in range((chances + 1) // 2):
        (<uint64_t*>words)[k] = split_mix(&state)
    random.single = state
    for k in range(chances):
        side, lane = words[k] >> 31, (words[k] >> 18) % LANES
        rest = <int32_t>(exact_rate(block, side, lane, share) * <float>0x40000) & 0x3FFFF
        goals[side * STRIDE + lane] += (words[k] & 0x3FFFF) < rest


cdef int draw_one(Random* random, double rate) noexcept nogil:
    cdef double term = exp(-rate), left = (split_mix(&random.single) >> 11) * 0.5 ** 53 - term
    cdef int goals = 0
    while left >= 0 and goals < MOST_GOALS:
        goals += 1
        term *= rate / goals
        left -= term
    return goals


cdef void add_beyond_digits(Block* block, Random* random, const Period* period, Share share, int side,
                            uint8_t* goals) noexcept nogil:
    """The few lanes with a rate of four goals or more draw what their digits leave out one by one."""
    cdef const uint8_t* digits = block.digits[side]
    cdef const uint8_t* full = <uint8_t*>memchr(digits, 255, LANES)
    cdef Py_ssize_t lane
    while full:
        lane = full - digits
        goals[lane] += draw_one(random, (<int32_t>exact_rate(block, side, lane, share) - 255) * period.unit)
        full = <uint8_t*>memchr(full + 1, 255, LANES - lane - 1)


cdef void draw_by_rates(Block* block, Random* random, const Period* period, Share share, const uint8_t* start,
                        uint8_t* goals) noexcept nogil:
    """Write a row for each side: the row `start`, and one draw more. `find_digits` must have had the same share.

    Shared goals are one row, and spoil the next.
    """
    cdef uint64_t bars = split_mix(&random.single)  # one for each: one for both sides would make draws too likely
    cdef int depths[2][2]
    cdef int side, place, sides = 2 if share.own else 1
    cdef RandomBytes bits
    cdef uint8_t* row
    for side in range(sides):
        for place in range(2):
            depths[side][place] = round_limits(period, place, min(block.highest[side] >> 4 * place, 15),
                                               bars >> 32 * side + 16 * place, block.digit_limits[side][place])
    for side in range(sides):
        row = goals + side * STRIDE
        bits = next_bytes(random)
        count_goals(block.digit_limits[side][0], depths[side][0], block.digits[side], 0, bits.row, bits.flip, start,
                    row, LANES)
        bits = next_bytes(random)
        count_goals(block.digit_limits[side][1], depths[side][1], block.digits[side], 4, bits.row, bits.flip, row, row,
                    LANES)
        if block.highest[side] == 255:
            add_beyond_digits(block, random, period, share, side, row)
    add_rests(block, random, period, share, goals)
