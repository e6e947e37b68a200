# Poisson goal counts by inversion: count the cumulative probabilities that one uniform number passes.
#
# A lane draws only the leading 8 or 16 bits of its uniform. The bits below them are drawn once for many lanes,
# which leaves every lane's distribution as it should be, and fits more lanes in a vector.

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
    """Append rows of the chance of more than 0, 1, 2... goals, in 256ths, until none is left.

    A certainty does not fit in a byte, so those are counted in a row above, and above that is the number of rows.
    """
    cdef float term[DRAWS]
    cdef float left[DRAWS]
    cdef float low_bits[DRAWS]
    cdef int32_t certain[DRAWS]
    cdef int8_t* limits = block.next_limits
    cdef float inverse
    cdef int draw, rows = 0
    cdef int32_t limit, reachable = 1
    fill_random(block, block.bits, 2 * DRAWS)
    for draw in range(DRAWS):
        term[draw], left[draw], certain[draw] = exponential(-rates[draw]), 1, 0
        low_bits[draw] = (<float>block.bits[draw] + <float>0.5) * <float>(1.0 / 65536)
    while reachable or rows % 4:
        inverse = <float>1 / <float>(rows + 1) if rows + 1 < MOST_GOALS else 0
        reachable = 0
        for draw in range(DRAWS):
            left[draw] -= term[draw]
            term[draw] *= rates[draw] * inverse
            limit = min(<int32_t>(left[draw] * <float>256 + low_bits[draw]), 256)
            # Rounding can leave a crumb of probability that no later term would use up.
            limit &= -<int32_t>((term[draw] > <float>1e-8) | (left[draw] > <float>0.5))
            term[draw] *= <float>(limit != 0)
            certain[draw] += limit >> 8
            limits[(2 + rows) * DRAWS + draw] = (limit & 255) - 128
            reachable |= limit
        rows += 1
    for draw in range(DRAWS):
        limits[DRAWS + draw] = certain[draw]
    limits[0] = rows // 4
    block.next_limits += (2 + rows) * DRAWS


cdef inline void count_limits(Narrow bits, Narrow limits, int depth, uint8_t* certain, uint8_t* start, bint again,
                              Bytes goals) noexcept nogil:
    cdef int row, draw, lane, k
    cdef uint8_t passed
    for row in range(LANES // DRAWS):
        for draw in range(DRAWS):
            lane = row * DRAWS + draw
            passed = goals[lane] if again else start[lane] + certain[draw]
            for k in range(depth):
                passed -= mask(bits[lane] < limits[k * DRAWS + draw])
            goals[lane] = passed


cdef void draw_by_limits(Block* block, uint8_t* start, uint8_t* goals) noexcept nogil:
    """Add one draw from the next thresholds to `start`."""
    cdef int8_t* bits = <int8_t*>block.bits
    cdef uint8_t* certain = <uint8_t*>block.next_limits + DRAWS
    cdef int8_t* limits = block.next_limits + 2 * DRAWS
    cdef int rows = 4 * block.next_limits[0], done = min(rows, 8)
    block.next_limits = limits + rows * DRAWS
    fill_random(block, bits, LANES)
    if done == 8:
        count_limits(bits, limits, 8, certain, start, False, goals)
    else:
        count_limits(bits, limits, 4, certain, start, False, goals)
    while done < rows:
        count_limits(bits, limits + done * DRAWS, 4, certain, start, True, goals)
        done += 4


# Otherwise every lane has a rate of its own.

cdef enum:
    FEW = 5  # goals that all lanes count together, in extra time
    MANY = 8  # and in a whole match


cdef inline void count_terms(Shorts bits, float low_bits, Floats rates, int depth, int lanes,
                             Bytes goals) noexcept nogil:
    """Count goals up to `depth`. What is left of the uniform is kept in units of e**-rate * rate**k."""
    cdef float start[LANES]
    cdef int32_t counts[LANES]
    cdef int lane, k
    cdef int32_t passed
    cdef float inverse, term
    cdef Pun left
    # As one loop this runs out of registers, and its chains of operations are too long to overlap.
    for lane in range(lanes):
        start[lane] = (<float>bits[lane] + low_bits) * exponential(rates[lane]) - <float>65536
    for lane in range(lanes):
        left.real, inverse = start[lane], <float>1 / rates[lane]
        passed = depth + (<int32_t>left.bits >> 31)
        term = 65536
        for k in range(1, depth):
            term /= <float>k
            left.real = left.real * inverse - term
            passed += <int32_t>left.bits >> 31
        counts[lane] = passed
    for lane in range(lanes):
        goals[lane] = counts[lane]


cdef int count_on(double u, double rate, int at_least) noexcept nogil:
    cdef double term = exp(-rate)
    cdef int goals = 0
    while u >= term and goals < MOST_GOALS:
        u -= term
        goals += 1
        term *= rate / goals
    return max(goals, at_least)


cdef void draw_by_rates(Block* block, float* rates, int depth, int lanes, uint8_t* goals) noexcept nogil:
    """Draw goals in the first `lanes` lanes. The few that reach `depth` go on one by one, so there is no cap.

    A depth of 0 only uses up the random numbers.
    """
    cdef float low_bits = draw_low_bits(block)
    cdef Py_ssize_t lane
    fill_random(block, block.bits, 2 * lanes)
    if depth == MANY:
        count_terms(block.bits, low_bits, rates, MANY, lanes, goals)
    elif depth == FEW:
        count_terms(block.bits, low_bits, rates, FEW, lanes, goals)
    else:
        return
    cdef uint8_t* deep = <uint8_t*>memchr(goals, depth, lanes)
    while deep:
        lane = deep - goals
        deep[0] = count_on((block.bits[lane] + <double>low_bits) / 65536, rates[lane], depth)
        deep = <uint8_t*>memchr(deep + 1, depth, lanes - lane - 1)
