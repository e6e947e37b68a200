# Group tables. A team's rank is the number of teams known to be ahead of it, so equal ranks mean level teams.
# A group of `size` teams has its ranks in the rows from `ranks` on, and each column of its table in as many rows.


cdef inline void add_three(Block* block, const int32_t* matches, Bytes rank, uint8_t win, uint8_t draw, int start,
                           bint first, Column points, Column difference, Column scored) noexcept nogil:
    """Add three matches to a team's line: a whole group of four in one pass."""
    cdef uint8_t* ours[3]
    cdef uint8_t* theirs[3]
    cdef uint8_t* their_rank[3]
    cdef int lane, k, won, goals_for, goals_against
    cdef uint8_t counts, us, them
    for k in range(3):
        ours[k], theirs[k] = cell(block, matches[3 * k]), cell(block, matches[3 * k + 1])
        their_rank[k] = cell(block, matches[3 * k + 2])
    for lane in range(LANES):
        won = goals_for = goals_against = 0
        for k in range(3):
            counts = mask(their_rank[k][lane] == rank[lane])
            us, them = ours[k][lane] & counts, theirs[k][lane] & counts
            won += <uint8_t>((win & mask(us > them)) | (draw & counts & mask(us == them)))
            goals_for += us
            goals_against += them
        points[lane] = won + (start if first else points[lane])
        difference[lane] = goals_for - goals_against + (0 if first else difference[lane])
        scored[lane] = goals_for + (0 if first else scored[lane])


cdef inline void add_matches(Block* block, const Step* step, Column points, Column difference,
                             Column scored) noexcept nogil:
    cdef const int32_t* matches = block.lists + step.items
    cdef uint8_t* rank = cell(block, step.ranks)
    cdef int k
    add_three(block, matches, rank, step.win, step.draw, step.start, True, points, difference, scored)
    for k in range(3, step.count, 3):
        add_three(block, matches + 3 * k, rank, step.win, step.draw, 0, False, points, difference, scored)


cdef void add_up(Block* block, const Step* step) noexcept nogil:
    """Write one team's points, goal difference and goals to row `target` of three columns, from `start` points.

    The list has `count` matches, in threes, each as the rows of (goals for, goals against, a rank). A match counts
    where that rank equals row `ranks`: the opponent's rank gives a head-to-head table, the team's own the whole one.
    """
    cdef char* points = total(block, step.target)
    cdef char* difference = total(block, step.target + step.size)
    cdef char* scored = total(block, step.target + 2 * step.size)
    if block.wide:
        add_matches(block, step, <Wide>points, <Wide>difference, <Wide>scored)
    else:
        add_matches(block, step, <Narrow>points, <Narrow>difference, <Narrow>scored)


cdef void add_totals(Block* block, const Step* step) noexcept nogil:
    """Write the sum of the `count` listed totals to `target`. Only wide plans use this."""
    cdef int16_t* out = <int16_t*>total(block, step.target)
    cdef int16_t* term
    cdef int k, lane
    memset(out, 0, 2 * LANES)
    for k in range(step.count):
        term = <int16_t*>total(block, block.lists[step.items + k])
        for lane in range(LANES):
            out[lane] += term[lane]


cdef inline void compare(Column* columns, size_t one, size_t other, int count, Bytes before, Bytes other_before,
                         Bytes rank, Bytes other_rank) noexcept nogil:
    """Where two teams were level, move down the one that is behind in the first column that differs."""
    cdef int lane, k
    cdef uint8_t level, ahead, behind
    for lane in range(LANES):
        level = mask(before[lane] == other_before[lane])
        ahead = behind = 0
        for k in range(count):
            ahead |= level & mask(columns[k][one + lane] > columns[k][other + lane])
            behind |= level & mask(columns[k][one + lane] < columns[k][other + lane])
            level &= mask(columns[k][one + lane] == columns[k][other + lane])
        rank[lane] -= behind
        other_rank[lane] -= ahead


cdef inline void compare_all(Block* block, const Step* step, Column* columns, int count) noexcept nogil:
    cdef int member, rival
    cdef size_t one, other
    cdef uint8_t* ranks = cell(block, step.ranks)
    for member in range(step.size):
        for rival in range(member):
            one, other = member * STRIDE, rival * STRIDE
            compare(columns, one, other, count, block.before + one, block.before + other, ranks + one, ranks + other)


cdef inline void compare_by(Block* block, const Step* step, Column* columns) noexcept nogil:
    # A constant count lets the compiler unroll the columns.
    if step.count == 1:
        compare_all(block, step, columns, 1)
    elif step.count == 2:
        compare_all(block, step, columns, 2)
    elif step.count == 3:
        compare_all(block, step, columns, 3)
    else:
        compare_all(block, step, columns, 4)


cdef void split(Block* block, const Step* step) noexcept nogil:
    """Order the teams that are level by the `count` listed columns, four at most."""
    cdef char* columns[4]
    cdef int k
    for k in range(step.count):
        columns[k] = total(block, block.lists[step.items + k])
    memcpy(block.before, cell(block, step.ranks), step.size * STRIDE)
    if block.wide:
        compare_by(block, step, <Wide*>columns)
    else:
        compare_by(block, step, <Narrow*>columns)


cdef bint split_any(Block* block, const Step* step) noexcept nogil:
    """Say whether the last split separated any teams in any lane."""
    return memcmp(block.before, cell(block, step.ranks), step.size * STRIDE) != 0


cdef inline void pick_rows(Bytes rank, uint8_t position, Column source, Column target) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        target[lane] ^= (target[lane] ^ source[lane]) & <int8_t>mask(rank[lane] == position)


cdef void pick(Block* block, const Step* step) noexcept nogil:
    """Copy to row `target` the team, or the total, of whoever has rank `rule`. The list has each member's row."""
    cdef int member, source
    cdef uint8_t* rank
    for member in range(step.size):
        rank, source = cell(block, step.ranks + member), block.lists[step.items + member]
        if step.op == PICK_TEAM:
            pick_rows(rank, step.rule, <Narrow>cell(block, source), <Narrow>cell(block, step.target))
        elif block.wide:
            pick_rows(rank, step.rule, <Wide>total(block, source), <Wide>total(block, step.target))
        else:
            pick_rows(rank, step.rule, <Narrow>total(block, source), <Narrow>total(block, step.target))


cdef inline void note_qualifier(Bytes rank, uint8_t places, uint16_t bit, Shorts qualifiers) noexcept nogil:
    cdef int lane
    for lane in range(LANES):
        qualifiers[lane] |= bit & -<uint16_t>(rank[lane] < places)


cdef void seat(Block* block, const Step* step) noexcept nogil:
    """Place the best `count` of the teams in the rows from `home` on in the rows from `target` on, by a table.

    The list has a line of bytes for each set of qualifiers, taken as a binary number: who gets each place.
    """
    cdef const uint8_t* table = <const uint8_t*>(block.lists + step.items)
    cdef const uint8_t* line
    cdef uint8_t* teams = cell(block, step.home)
    cdef uint8_t* places = cell(block, step.target)
    cdef size_t lane, place, count = step.count
    cdef int member
    memset(block.index, 0, 2 * LANES)
    for member in range(step.size):
        note_qualifier(cell(block, step.ranks + member), count, 1 << member, block.index)
    for lane in range(LANES):
        line = table + block.index[lane] * count
        for place in range(count):
            places[place * STRIDE + lane] = teams[<size_t>line[place] * STRIDE + lane]
