# From ranks to places: who is first, and who goes where.

cdef enum:
    ROOM_TO_PICK = NOBODY + AT_ONCE


cdef inline void pick_among(uint8_t** ranks, uint8_t* wanted, uint8_t** sources, bint again,
                            Bytes target) noexcept nogil:
    cdef int lane, k
    cdef uint8_t picked
    for lane in range(LANES):  # vectorised
        picked = target[lane] if again else 0
        for k in range(AT_ONCE):
            picked = max(picked, <uint8_t>(sources[k][lane] & mask(ranks[k][lane] == wanted[k])))
        target[lane] = picked


cdef void pick(uint8_t** ranks, uint8_t rank, uint8_t rank_step, uint8_t** sources, int count,
               uint8_t* target) noexcept nogil:
    """In each lane, copy source k if row k of `ranks` holds `rank` + k * `rank_step`. The lists need room to spare."""
    cdef uint8_t wanted[AT_ONCE]
    cdef int k, first = 0
    for k in range(count, count + AT_ONCE - 1):
        ranks[k], sources[k] = ranks[count - 1], sources[count - 1]
    while first < count:
        for k in range(AT_ONCE):
            wanted[k] = rank + min(first + k, count - 1) * rank_step
        if first:
            pick_among(ranks + first, wanted, sources + first, True, target)
        else:
            pick_among(ranks, wanted, sources, False, target)
        first += AT_ONCE


cdef void pick_team(Block* block, const PickTeam* step) noexcept nogil:
    cdef uint8_t* ranks[ROOM_TO_PICK]
    cdef uint8_t* teams[ROOM_TO_PICK]
    cdef int member
    for member in range(step.members.count):
        ranks[member], teams[member] = cell(block, step.ranks + member), cell(block, items(block, step.members)[member])
    pick(ranks, step.rank, 0, teams, step.members.count, cell(block, step.target))


cdef inline void pick_wide(const uint8_t* ranks, uint8_t rank, const int16_t* source, Wide target) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        target[lane] ^= (target[lane] ^ source[lane]) & <int8_t>mask(ranks[lane] == rank)


cdef void pick_total(Block* block, const PickTotal* step) noexcept nogil:
    cdef uint8_t* ranks[ROOM_TO_PICK]
    cdef uint8_t* values[ROOM_TO_PICK]
    cdef int member
    for member in range(step.size):
        ranks[member], values[member] = cell(block, step.ranks + member), <uint8_t*>total(block, step.column + member)
        if block.wide:
            pick_wide(ranks[member], step.rank, <int16_t*>values[member], <Wide>total(block, step.target))
    if not block.wide:
        pick(ranks, step.rank, 0, values, step.size, <uint8_t*>total(block, step.target))


cdef inline void count_seed(uint8_t* team, uint8_t* seed, Bytes passed, Bytes present) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        passed[lane] |= mask(team[lane] == seed[lane])
        present[lane] |= mask(team[lane] == seed[lane])


cdef inline void move_down(Bytes passed, Bytes present, Bytes rank) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        rank[lane] -= present[lane] & ~passed[lane]


cdef void rank_by_seed(Block* block, const RankBySeed* step) noexcept nogil:
    """Go down the seeds. Where one is among the members, it is ahead of every member not yet passed."""
    cdef uint8_t* present = block.scratch[0]
    cdef int seed, member, size = step.members.count
    memset(block.before, 0, size * STRIDE)
    memset(cell(block, step.ranks), 0, size * STRIDE)
    for seed in range(step.seeds.count):
        memset(present, 0, LANES)
        for member in range(size):
            count_seed(cell(block, items(block, step.members)[member]), cell(block, items(block, step.seeds)[seed]),
                       block.before + member * STRIDE, present)
        for member in range(size):
            move_down(block.before + member * STRIDE, present, cell(block, step.ranks + member))


cdef inline void note_qualifier(Bytes rank, uint8_t places, uint16_t bit, Shorts qualifiers) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        qualifiers[lane] |= bit & -<uint16_t>(rank[lane] < places)


cdef inline void read_seat(const uint32_t* lines, int place, Bytes member) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        member[lane] = lines[lane] >> 4 * place & 15


cdef void seat(Block* block, const Seat* step) noexcept nogil:
    cdef const int32_t* table = items(block, step.table)
    cdef uint32_t* lines = <uint32_t*>block.rates
    cdef uint8_t* chosen[ROOM_TO_PICK]
    cdef uint8_t* teams[ROOM_TO_PICK]
    cdef int member, lane, place
    memset(block.index, 0, 2 * LANES)
    for member in range(step.size):
        note_qualifier(cell(block, step.ranks + member), step.through, 1 << member, block.index)
        chosen[member], teams[member] = block.scratch[0], cell(block, step.members + member)
    for lane in range(LANES):
        lines[lane] = table[block.index[lane]]
    for place in range(step.count):
        read_seat(lines, place, block.scratch[0])
        pick(chosen, 0, 1, teams, step.size, cell(block, step.places + place))
