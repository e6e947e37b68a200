# Drawn ratings. DRAWS sets are in play at once, in pairs with opposite errors, and the lanes take them in turn.
#
# Opposite errors cancel the noise of what a chance gains in proportion to them. Pairs at right angles cancel most of
# what it gains with their squares.

cdef enum:
    HALF = DRAWS // 2


cdef void draw_normals(Block* block, Floats normals, int count) noexcept nogil:
    """Box and Muller's method, for a whole number of rows."""
    cdef int32_t* bits = <int32_t*>block.rates
    cdef float uniform, angle
    cdef int row, lane
    for row in range((count + LANES - 1) // LANES):
        fill_random(&block.random, bits, 8)
        for lane in range(LANES):  # vectorised
            uniform = (<float>(bits[lane] & 0x7FFFFFFF) + <float>0.5) * <float>(0.5 ** 31)
            angle = <float>bits[LANES + lane] * <float>(M_PI * 0.5 ** 32)
            normals[row * LANES + lane] = sqrtf(<float>-2 * logarithm(uniform)) * sine(angle)


cdef inline void overlaps_with(const float* normals, int rows, int chosen, Floats overlaps) noexcept nogil:
    cdef int row, draw
    for draw in range(HALF):
        overlaps[draw] = 0
    for row in range(rows):
        for draw in range(HALF):  # vectorised
            overlaps[draw] += normals[row * HALF + chosen] * normals[row * HALF + draw]


cdef inline void take_away(Floats normals, int rows, int chosen, Floats shares) noexcept nogil:
    cdef int row, draw
    cdef float own
    for row in range(rows):
        own = normals[row * HALF + chosen]
        for draw in range(HALF):  # vectorised
            normals[row * HALF + draw] -= shares[draw] * own


cdef void set_at_right_angles(float* normals, int rows) noexcept nogil:
    """Gram and Schmidt's method, on `rows` sets at a time. Each keeps its length, so it is as normal as before."""
    cdef float squares[HALF]  # of the lengths
    cdef float shares[HALF]  # of the chosen set, in each
    cdef float square
    cdef int row, draw, chosen, end
    for draw in range(HALF):
        squares[draw] = 0
    for row in range(rows):
        for draw in range(HALF):  # vectorised
            squares[draw] += normals[row * HALF + draw] * normals[row * HALF + draw]
    for chosen in range(HALF):
        overlaps_with(normals, rows, chosen, shares)
        square, end = max(shares[chosen], <float>1e-20), (chosen // rows + 1) * rows
        for draw in range(HALF):  # vectorised
            shares[draw] *= <float>((chosen < draw) & (draw < end)) / square
        shares[chosen] = <float>1 - sqrtf(squares[chosen] / square)
        take_away(normals, rows, chosen, shares)


cdef inline void mix_normals(const float* normals, const float* weights, int count, Floats errors) noexcept nogil:
    """Write one rating's errors: a weighted sum of the first `count` rows of normals, and then its opposite."""
    cdef int row, draw
    for draw in range(HALF):
        errors[draw] = 0
    for row in range(count):
        for draw in range(HALF):  # vectorised
            errors[draw] += weights[row] * normals[row * HALF + draw]
    for draw in range(HALF):
        errors[HALF + draw] = -errors[draw]


cdef inline void to_factors(const float* errors, Floats factors) noexcept nogil:
    cdef int draw
    for draw in range(DRAWS):  # vectorised
        factors[draw] = exponential(max(min(errors[draw], <float>20), <float>-20))


cdef inline void to_form(const float* usual, const float* on_home, const float* on_away, Floats form) noexcept nogil:
    cdef int draw
    for draw in range(DRAWS):  # vectorised
        form[2 * draw], form[2 * draw + 1] = usual[0] * on_home[draw], usual[1] * on_away[draw]


cdef void draw_form(Block* block, const float* spread) noexcept nogil:
    """Draw the errors of all ratings, and the factors that they put on goals. `spread` is their Cholesky factor."""
    cdef int rating, role, team, row, size = 2 * block.teams
    cdef float* errors = block.errors
    draw_normals(block, block.normals, size * HALF)
    if size <= DRAWS:  # with more ratings, so few sets cancel too little to be worth the time
        set_at_right_angles(block.normals, size)
    for rating in range(size):
        mix_normals(block.normals, spread + rating * size, rating + 1, errors + rating * DRAWS)
        to_factors(errors + rating * DRAWS, block.factors + rating * DRAWS)
    for role in range(2 * block.venues):  # at home and away
        for team in range(block.teams):
            row = role * block.teams + team
            to_form(block.usual_form + 2 * row, block.factors + (role % 2 * block.teams + team) * DRAWS,
                    block.factors + ((role + 1) % 2 * block.teams + team) * DRAWS, block.form + 2 * DRAWS * row)
