# Adding matches up into tables. A table of `size` lines is `size` rows of points, of goal difference and of goals.

cdef enum:
    AT_ONCE = 4  # matches in one pass over the lanes
    IN_BYTES = 64  # matches that are summed in bytes at most, before those go into the table
    ROUT = 16  # from so many goals on, matches are added one by one

# A match as one side sees it. It counts in the lanes where the opponent's row equals the side's own.
cdef struct Side:
    const int8_t* ours
    const int8_t* theirs
    const uint8_t* opponent


cdef void set_total(Block* block, int row, int16_t value) noexcept nogil:
    cdef int16_t* wide = <int16_t*>total(block, row)
    cdef int lane
    if block.wide:
        for lane in range(LANES):  # vectorised
            wide[lane] = value
    else:
        memset(wide, value, LANES)


cdef void fill_total(Block* block, const FillTotal* step) noexcept nogil:
    set_total(block, step.target, step.value)


cdef inline bint add_sides(const Side* sides, const uint8_t* own, bint masked, Bytes wins, Bytes draws, Bytes scored,
                           Bytes conceded, bint* has_rout) noexcept nogil:
    """Add AT_ONCE matches to sums of bytes. Say whether there is room for as many more, unless one is a rout."""
    cdef int lane, k
    cdef int8_t us, them, won, drawn
    cdef uint8_t counts, goals_for, goals_against, scores = 0, fullest = 0
    for lane in range(LANES):  # vectorised
        won, drawn, goals_for, goals_against = wins[lane], draws[lane], scored[lane], conceded[lane]
        for k in range(AT_ONCE):
            counts = mask(sides[k].opponent[lane] == own[lane]) if masked else 255
            us, them = sides[k].ours[lane] & counts, sides[k].theirs[lane] & counts
            won -= mask(us > them)
            drawn -= mask(us == them) & counts
            goals_for += us
            goals_against += them
            scores |= us | them
        fullest = max(fullest, max(goals_for, goals_against))
        wins[lane], draws[lane], scored[lane], conceded[lane] = won, drawn, goals_for, goals_against
    has_rout[0] |= scores >= ROUT
    return fullest + AT_ONCE * ROUT < 256


cdef inline void add_sums(const uint8_t* sums, int16_t win, int16_t draw, int16_t fillers, Column points,
                          Column difference, Column goals) noexcept nogil:
    cdef int lane
    for lane in range(LANES):  # vectorised
        points[lane] += <int16_t>(win * sums[lane] + draw * (sums[STRIDE + lane] - fillers))
        difference[lane] += sums[2 * STRIDE + lane] - sums[3 * STRIDE + lane]
        goals[lane] += sums[2 * STRIDE + lane]


cdef void empty_sums(Block* block, const AddUp* step, int line, int fillers) noexcept nogil:
    cdef uint8_t* sums = block.scratch[0]
    cdef char* points = total(block, step.table + line)
    cdef char* difference = total(block, step.table + step.size + line)
    cdef char* goals = total(block, step.table + 2 * step.size + line)
    if block.wide:
        add_sums(sums, step.win, step.draw, fillers, <Wide>points, <Wide>difference, <Wide>goals)
    else:
        add_sums(sums, step.win, step.draw, fillers, <Narrow>points, <Narrow>difference, <Narrow>goals)


cdef bint add_batch(Block* block, const AddUp* step, int line, Side* sides, int count) noexcept nogil:
    """Add some matches to a line. The last pass is filled up with goalless draws, which are taken off again."""
    cdef uint8_t* sums = block.scratch[0]
    cdef const uint8_t* own = cell(block, step.among + line)
    cdef int k, fillers = (AT_ONCE - count % AT_ONCE) % AT_ONCE, passes = (count + fillers) // AT_ONCE
    cdef bint has_room = False, has_rout = False
    for k in range(count, count + fillers):
        sides[k].ours, sides[k].theirs, sides[k].opponent = <int8_t*>block.nothing, <int8_t*>block.nothing, own
    for k in range(passes):
        if not has_room:
            memset(sums, 0, 4 * STRIDE)
        if step.among:
            has_room = add_sides(sides + k * AT_ONCE, own, True, sums, sums + STRIDE, sums + 2 * STRIDE,
                                 sums + 3 * STRIDE, &has_rout)
        else:
            has_room = add_sides(sides + k * AT_ONCE, own, False, sums, sums + STRIDE, sums + 2 * STRIDE,
                                 sums + 3 * STRIDE, &has_rout)
        if not has_room or k == passes - 1:
            empty_sums(block, step, line, fillers if k == passes - 1 else 0)
    return has_rout


cdef bint add_lines(Block* block, const AddUp* step, int batch) noexcept nogil:
    """Write the table, and say whether there was a rout."""
    cdef Side sides[IN_BYTES]
    cdef const int32_t* ends = items(block, step.ends)
    cdef int line, row, opponent, count, k
    cdef bint has_rout = False
    for line in range(step.size):
        if step.among_level and not is_in_play(block, line, step.size):
            continue
        for k in range(3):
            row = k * step.size + line
            set_total(block, step.table + row, items(block, step.starts)[row])
        count = 0
        for k in range(ends[line - 1] if line else 0, ends[line]):
            opponent = items(block, step.opponents)[k]
            if not step.among_level or block.may_be_level[line * step.size + opponent]:
                sides[count].ours = <int8_t*>cell(block, items(block, step.goals_for)[k])
                sides[count].theirs = <int8_t*>cell(block, items(block, step.goals_against)[k])
                sides[count].opponent = cell(block, step.among + opponent)
                count += 1
            if count == batch or (count and k == ends[line] - 1):
                has_rout |= add_batch(block, step, line, sides, count)
                count = 0
    return has_rout


cdef void add_up(Block* block, const AddUp* step) noexcept nogil:
    if add_lines(block, step, IN_BYTES):
        add_lines(block, step, 1)


cdef struct Line:
    int8_t points, difference, goals
    uint8_t among


cdef inline void add_match(int8_t** goals, int lane, int8_t win, int8_t draw, Line* home, Line* away) noexcept nogil:
    cdef uint8_t counts = mask(home.among == away.among)
    cdef int8_t ours = goals[0][lane] & counts, theirs = goals[1][lane] & counts, margin = ours - theirs
    cdef int8_t won = mask(goals[0][lane] > goals[1][lane]), lost = mask(goals[1][lane] > goals[0][lane])
    cdef int8_t shared = draw & ~(won | lost)
    home.points += (shared | (win & won)) & counts
    away.points += (shared | (win & lost)) & counts
    home.difference += margin
    away.difference -= margin
    home.goals += ours
    away.goals += theirs


cdef inline Line no_matches(const uint8_t* among, bint masked, int place) noexcept nogil:
    return Line(points=0, difference=0, goals=0, among=among[place] if masked else 0)


cdef inline void write_line(Line line, int8_t* points) noexcept nogil:
    points[0], points[4 * STRIDE], points[8 * STRIDE] = line.points, line.difference, line.goals


cdef inline void add_six(int8_t** goals, const uint8_t* among, bint masked, int8_t win, int8_t draw,
                         Narrow table) noexcept nogil:
    cdef Line a, b, c, d
    cdef int lane
    for lane in range(LANES):  # vectorised
        a, b = no_matches(among, masked, lane), no_matches(among, masked, STRIDE + lane)
        c, d = no_matches(among, masked, 2 * STRIDE + lane), no_matches(among, masked, 3 * STRIDE + lane)
        add_match(goals, lane, win, draw, &a, &b)
        add_match(goals + 2, lane, win, draw, &a, &c)
        add_match(goals + 4, lane, win, draw, &a, &d)
        add_match(goals + 6, lane, win, draw, &b, &c)
        add_match(goals + 8, lane, win, draw, &b, &d)
        add_match(goals + 10, lane, win, draw, &c, &d)
        write_line(a, table + lane)
        write_line(b, table + STRIDE + lane)
        write_line(c, table + 2 * STRIDE + lane)
        write_line(d, table + 3 * STRIDE + lane)


cdef inline void find_six(Block* block, List rows, int8_t** goals) noexcept nogil:
    cdef int k
    for k in range(12):
        goals[k] = <int8_t*>cell(block, items(block, rows)[k])


cdef void add_up_four(Block* block, const AddUpFour* step) noexcept nogil:
    """The usual group fits in the registers, so each match is looked at once."""
    cdef uint8_t* among = cell(block, step.among)
    cdef int8_t* goals[12]
    find_six(block, step.goals, goals)
    if step.level_on >= 0:
        among = <uint8_t*>total(block, step.level_on)
    if step.among or step.level_on >= 0:
        add_six(goals, among, True, step.win, step.draw, <Narrow>total(block, step.table))
    else:
        add_six(goals, NULL, False, step.win, step.draw, <Narrow>total(block, step.table))
