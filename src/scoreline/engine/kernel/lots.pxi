# The last tie-break. Each step fills the column `target` for a group of `size`; no two teams get the same value.


cdef inline void make_distinct(Bytes turn, uint8_t ticket, uint8_t low, Column lots) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        lots[lane] = (lots[lane] & ~<int>low) | ((turn[lane] ^ ticket) & low)


cdef void draw_lots(Block* block, const Step* step) noexcept nogil:
    """Give each team random bits above a ticket of its own. Tickets are shuffled, then scrambled lane by lane."""
    cdef uint8_t tickets[256]
    cdef uint8_t low = 0
    cdef int member, other
    cdef char* lots
    while low < step.size - 1:
        low = 2 * low + 1
    for member in range(step.size):
        other = below(block, member + 1)
        tickets[member] = member
        tickets[member], tickets[other] = tickets[other], member
    fill_random(block, block.scratch[0], LANES)
    for member in range(step.size):
        lots = total(block, step.target + member)
        fill_random(block, lots, LANES << block.wide)
        if block.wide:
            make_distinct(block.scratch[0], tickets[member], low, <Wide>lots)
        else:
            make_distinct(block.scratch[0], tickets[member], low, <Narrow>lots)


cdef inline void hand_lot(Block* block, int row, int lane, int rank) noexcept nogil:
    if block.wide:
        (<int16_t*>total(block, row))[lane] = -rank
    else:
        (<int8_t*>total(block, row))[lane] = 127 - rank


cdef void known_lots(Block* block, const Step* step) noexcept nogil:
    """Draw one of the `count` listed outcomes, each the ranks of all members."""
    cdef const int32_t* ranks
    cdef int lane, member
    for lane in range(LANES):
        ranks = block.lists + step.items + below(block, step.count) * step.size
        for member in range(step.size):
            hand_lot(block, step.target + member, lane, ranks[member])


cdef void weighted_lots(Block* block, const Step* step) noexcept nogil:
    """Draw the teams of the listed rows one after another, with chances in proportion to their weights."""
    cdef float weights[256]
    cdef uint8_t members[256]
    cdef float left, u
    cdef int lane, rank, k, drawn
    for lane in range(LANES):
        for k in range(step.size):
            members[k], weights[k] = k, block.lot_weights[cell(block, block.lists[step.items + k])[lane]]
        for rank in range(step.size):
            left = 0
            for k in range(rank, step.size):
                left += weights[k]
            u = uniform(block) * left
            drawn = rank
            for k in range(rank, step.size - 1):
                u -= weights[k]
                drawn += u >= 0
            hand_lot(block, step.target + members[drawn], lane, rank)
            members[drawn], weights[drawn] = members[rank], weights[rank]
