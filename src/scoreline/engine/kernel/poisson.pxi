# Poisson goal counts by inversion: count the cumulative probabilities that one uniform number passes.
#
# A lane draws only the leading 15 or 16 bits of its uniform. The bits below them are drawn once for many lanes,
# which leaves every lane's distribution as it should be and halves the work.

cdef union Pun:
    float real
    uint32_t bits


cdef inline float exponential(float x) noexcept nogil:
    """Return e**x, for |x| < 87. Unlike the C library's this vectorises, and is the same in every build."""
    cdef Pun whole, power
    whole.real = x * <float>1.44269504 + <float>12582912  # adding 1.5 * 2**23 rounds to an integer
    cdef float f = x - (whole.real - <float>12582912) * <float>0.69314718
    # The minimax polynomial on +-log(2)/2, good to 1e-7.
    power.real = <float>0.16667637 + f * (<float>0.04189798 + f * <float>0.00829031)
    power.real = <float>1 + f * (<float>0.99999971 + f * (<float>0.49999149 + f * power.real))
    power.bits += whole.bits << 23
    return power.real


# When the teams are known beforehand, their thresholds are worked out once for several blocks.

cdef void write_limits(Block* block, Floats rates) noexcept nogil:
    """Append rows of the chance of more than 0, 1, 2... goals, in 15 bits, under a row that holds their number."""
    cdef float term[DRAWS]
    cdef float left[DRAWS]
    cdef float low_bits[DRAWS]
    cdef int16_t* limits = block.next_limits
    cdef float inverse
    cdef int draw, rows = 0
    cdef int32_t limit, reachable = 1
    fill_random(block, block.bits, DRAWS)
    for draw in range(DRAWS):
        term[draw] = exponential(-rates[draw])
        left[draw] = 1
        low_bits[draw] = (<float>(<uint8_t*>block.bits)[draw] + <float>0.5) * <float>(1.0 / 256)
    while reachable:
        rows += 1
        inverse = <float>1 / <float>rows if rows < MOST_GOALS else 0
        reachable = 0
        for draw in range(DRAWS):
            left[draw] -= term[draw]
            term[draw] *= rates[draw] * inverse
            limit = min(<int32_t>(left[draw] * <float>32768 + low_bits[draw]), 32768)
            # Rounding can leave a crumb of probability that no later term would use up.
            limit &= -<int32_t>((term[draw] > <float>1e-8) | (left[draw] > <float>0.5))
            term[draw] *= <float>(limit != 0)
            limits[rows * DRAWS + draw] = limit - 1
            reachable |= limit
    while rows < 8 or rows % 4:
        rows += 1
        memset(limits + rows * DRAWS, 0xFF, 2 * DRAWS)
    limits[0] = rows
    block.next_limits += (rows + 1) * DRAWS


cdef inline bint count_limits(Shorts bits, Wide limits, int depth, Bytes start, Bytes goals, bint again) noexcept nogil:
    """Count how many of `depth` thresholds each lane passes, and say whether some lane passed them all."""
    cdef int row, draw, lane, k
    cdef int16_t u, passed
    cdef uint8_t most[DRAWS]
    cdef uint8_t highest = 0
    memset(most, 0, DRAWS)
    for row in range(LANES // DRAWS):
        for draw in range(DRAWS):
            lane = row * DRAWS + draw
            u = bits[lane] >> 1
            passed = 0
            for k in range(depth):
                passed += u <= limits[k * DRAWS + draw]
            most[draw] |= <uint8_t>passed
            goals[lane] = (goals[lane] if again else start[lane]) + <uint8_t>passed
    for draw in range(DRAWS):
        highest |= most[draw]
    return highest & depth  # a power of two


cdef inline void draw_by_limits(Block* block, int depth, uint8_t* start, uint8_t* goals) noexcept nogil:
    """Add one draw from the next thresholds to `start`. Only rare blocks need to look past the first `depth`."""
    cdef int16_t* limits = block.next_limits + DRAWS
    cdef int rows = block.next_limits[0]
    block.next_limits = limits + rows * DRAWS
    fill_random(block, block.bits, 2 * LANES)
    cdef bint deeper = count_limits(block.bits, limits, depth, start, goals, False)
    while deeper and depth < rows:
        deeper = count_limits(block.bits, limits + depth * DRAWS, 4, start, goals, True)
        depth += 4


# Otherwise every lane has a rate of its own.

cdef inline void count_terms(Shorts bits, float low_bits, Floats rates, int depth, int lanes, Bytes goals) noexcept nogil:
    """Count goals up to `depth`. What is left of the uniform is kept in units of e**-rate * rate**k."""
    cdef int lane, k
    cdef int32_t passed
    cdef float inverse, term
    cdef Pun left
    for lane in range(lanes):
        inverse = <float>1 / rates[lane]
        left.real = (<float>bits[lane] + low_bits) * exponential(rates[lane]) - <float>65536
        passed = depth + (<int32_t>left.bits >> 31)
        term = 65536
        for k in range(1, depth):
            term /= <float>k
            left.real = left.real * inverse - term
            passed += <int32_t>left.bits >> 31
        goals[lane] = passed


cdef int count_on(double u, double rate, int at_least) noexcept nogil:
    cdef double term = exp(-rate)
    cdef int goals = 0
    while u >= term and goals < MOST_GOALS:
        u -= term
        goals += 1
        term *= rate / goals
    return max(goals, at_least)


cdef inline void draw_by_rates(Block* block, float* rates, int depth, int lanes, uint8_t* goals) noexcept nogil:
    """Draw goals in the first `lanes` lanes. The few that reach `depth` go on one by one, so there is no cap."""
    cdef float low_bits = (<float>below(block, 128) + <float>0.5) * <float>(1.0 / 128)
    cdef Py_ssize_t lane
    fill_random(block, block.bits, 2 * lanes)
    count_terms(block.bits, low_bits, rates, depth, lanes, goals)
    cdef uint8_t* deep = <uint8_t*>memchr(goals, depth, lanes)
    while deep:
        lane = deep - goals
        deep[0] = count_on((block.bits[lane] + <double>low_bits) / 65536, rates[lane], depth)
        deep = <uint8_t*>memchr(deep + 1, depth, lanes - lane - 1)
