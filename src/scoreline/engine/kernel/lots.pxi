# Lots. As the last tie-break, they fill the column `target`, and no two teams get the same value.


cdef inline void make_distinct(RandomBytes bits, const uint8_t* turn, uint8_t ticket, uint8_t low,
                               Column lots) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        if Column is Wide:
            lots[lane] = (bits.row[lane] ^ bits.flip) * (low + 1) >> 1 & ~<int>low | (turn[lane] ^ ticket) & low
        else:
            lots[lane] = (bits.row[lane] ^ bits.flip) & ~low | (turn[lane] ^ ticket) & low


cdef void draw_lots(Block* block, const DrawLots* step) noexcept nogil:
    """Give each team random bits above a ticket of its own. Tickets are shuffled, then scrambled lane by lane."""
    cdef uint8_t tickets[256]
    cdef RandomBytes bits = next_bytes(&block.random)
    cdef uint8_t* turn = <uint8_t*>memcpy(block.scratch[0], bits.row, LANES)  # the pool may be renewed meanwhile
    cdef uint8_t low = 0
    cdef int member, other
    cdef char* lots
    while low < step.size - 1:
        low = 2 * low + 1
    for member in range(step.size):
        other = below(&block.random, member + 1)
        tickets[member] = member
        tickets[member], tickets[other] = tickets[other], member
    for member in range(step.size):
        lots = total(block, step.target + member)
        if block.wide:
            make_distinct(next_bytes(&block.random), turn, tickets[member] ^ bits.flip, low, <Wide>lots)
        else:
            make_distinct(next_bytes(&block.random), turn, tickets[member] ^ bits.flip, low, <Narrow>lots)


cdef inline void add_weights(Floats weights, Floats sums) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        sums[lane] += weights[lane]


cdef inline void take_drawn(Floats drawn, Floats passed, Floats weights, int8_t lot, Column lots) noexcept nogil:
    """Where the number drawn falls in this team's stretch of the sum, hand it the lot and take it out of the hat."""
    cdef int lane
    cdef int32_t hit
    cdef float after
    for lane in range(LANES):
        after = passed[lane] + weights[lane]
        hit = (passed[lane] <= drawn[lane]) & (drawn[lane] < after)
        lots[lane] ^= (lots[lane] ^ lot) & -hit
        passed[lane], weights[lane] = after, weights[lane] * <float>(1 - hit)


cdef void weighted_lots(Block* block, const WeightedLots* step) noexcept nogil:
    """Draw the members one after another, with chances in proportion to their weights."""
    cdef float* drawn = block.part[0]
    cdef float* passed = block.part[1]
    cdef uint8_t* teams
    cdef char* lots
    cdef int lane, rank, member, size = step.members.count
    for member in range(size):
        teams = cell(block, items(block, step.members)[member])
        for lane in range(LANES):
            block.hat[member * STRIDE + lane] = block.lot_weights[teams[lane]]
    for rank in range(size):
        memset(drawn, 0, 4 * LANES)
        memset(passed, 0, 4 * LANES)
        for member in range(size):
            add_weights(block.hat + member * STRIDE, drawn)
        draw_uniforms(block, block.part[2])
        for lane in range(LANES):  # stays below the sum, so one team is always drawn
            drawn[lane] *= block.part[2][lane]
        for member in range(size):
            lots = total(block, step.target + member)
            if block.wide:
                take_drawn(drawn, passed, block.hat + member * STRIDE, 127 - rank, <Wide>lots)
            else:
                take_drawn(drawn, passed, block.hat + member * STRIDE, 127 - rank, <Narrow>lots)


cdef inline void draw_below(Block* block, uint32_t bound, Bytes drawn) noexcept nogil:
    """Give each lane a whole number below `bound`. One more number, which they share, makes all equally likely."""
    cdef uint32_t shared = below(&block.random, bound)
    cdef int lane
    fill_random(&block.random, block.bits, 2)
    for lane in range(LANES):  # vectorised
        drawn[lane] = (<uint32_t>block.bits[lane] * <uint16_t>bound + shared) >> 16


cdef inline void swap_where(const uint8_t* drawn, uint8_t value, Bytes one, Bytes other) noexcept nogil:
    cdef int lane
    cdef uint8_t swap
    for lane in range(LANES):  # vectorised
        swap = (one[lane] ^ other[lane]) & mask(drawn[lane] == value)
        one[lane], other[lane] = one[lane] ^ swap, other[lane] ^ swap


cdef void shuffle(Block* block, const Shuffle* step) noexcept nogil:
    """Fisher and Yates's method: each row in turn is swapped with itself or one before it."""
    cdef int row, other
    for row in range(step.numbers.count):
        memset(cell(block, step.first + row), items(block, step.numbers)[row], LANES)
        if row:
            draw_below(block, row + 1, block.scratch[0])
        for other in range(row):
            swap_where(block.scratch[0], other, cell(block, step.first + row), cell(block, step.first + other))
