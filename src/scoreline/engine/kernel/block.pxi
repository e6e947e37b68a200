# The state of a block of tournaments played side by side, one in each lane.
#
# Everything about them is a row of lanes. Loops over lanes are short and have no branches, so that the C compiler
# turns them into vector instructions.

cdef extern from *:
    """
    typedef uint8_t* __restrict Bytes;
    typedef int8_t* __restrict Narrow;
    typedef int16_t* __restrict Wide;
    typedef uint16_t* __restrict Shorts;
    typedef uint32_t* __restrict Places;
    typedef uint64_t* __restrict Words;
    typedef float* __restrict Floats;
    """
    # Pointers that promise not to overlap: the compiler needs that to vectorise, and Cython has no word for it.
    ctypedef uint8_t* Bytes
    ctypedef int8_t* Narrow
    ctypedef int16_t* Wide
    ctypedef uint16_t* Shorts
    ctypedef uint32_t* Places
    ctypedef uint64_t* Words
    ctypedef float* Floats

cdef extern from "vectors.h" nogil:
    void count_goals(const int8_t* limits, int depth, const uint8_t* digits, int shift, const uint8_t* bits,
                     uint8_t flip, const uint8_t* start, uint8_t* goals, int lanes)
    void fetch_pairs(const double* pairs, const size_t* at, const double* factors, const size_t* theirs, float* firsts,
                     float* seconds)

# An entry of a group table, and a column of them. A cup's fit in a byte, which doubles the lanes in a vector.
ctypedef fused Total:
    int8_t
    int16_t

ctypedef fused Column:
    Narrow
    Wide

cpdef enum Size:
    LANES = 1024
    STRIDE = LANES + 64  # between rows: a power of two would crowd them into a few cache sets
    PLANE = STRIDE // 4  # see `rates_in`
    DRAWS = 64  # sets of ratings in play at once; see `set_of`
    DEEPEST = 24  # rows of limits that a draw of goals can need
    STREAMS = 32  # random generators
    TURNS = LANES // (8 * STREAMS)  # words from each, for a row of bytes
    COPIES = 4  # of the tallies: neighbouring lanes count in different ones, so that none waits for another
    MOST_GOALS = 127
    SCORES = 21  # scorelines are counted from 0 goals to "20 or more"
    LOW_SCORES = 7  # those with fewer goals on each side are counted two lanes at a time
    NOBODY = 255  # in a row of teams or ranks
    MOST_LIMITS = 64  # of a draw
    WHOLE_WEIGHT = 1024  # what a run counts for in the tally of stakes, before it is reweighted
    HIGHEST_RATE = 63  # of expected goals; the chance that it gives more than MOST_GOALS is 1e-12

cdef struct Random:
    uint8_t pool[2 * LANES]  # see `next_bytes`
    uint64_t a[STREAMS]
    uint64_t b[STREAMS]
    uint64_t c[STREAMS]
    uint64_t counter
    uint64_t single  # state for the few numbers that are drawn one at a time
    uint64_t uses_left  # of the pool
    uint64_t padding[5]

# A random byte for each lane: the one in `row`, with the bits of `flip` turned over.
cdef struct RandomBytes:
    const uint8_t* row
    uint8_t flip

# The chances of one side's goals in a fixture, for each set of ratings: see poisson.pxi.
cdef struct Limits:
    int8_t rows[DEEPEST][DRAWS]
    uint64_t pool  # that they were worked out for
    int32_t parts, depth
    uint64_t padding[6]

# A part of each side's rate: `own` times that rate, and `shared` times the lower of the two.
cdef struct Share:
    float own, shared

cdef struct Block:
    # Scratch rows come first, to share the alignment of the whole.
    uint16_t bits[LANES]
    uint16_t index[STRIDE]
    int8_t digit_limits[2][2][DEEPEST * 16]  # by side and place
    uint8_t scratch[5][STRIDE]
    uint8_t digits[2][STRIDE]  # of the rates that were last drawn from: see poisson.pxi
    float rates[2 * STRIDE]  # both sides' rates in the match just played: see `rates_in`
    float part[3][STRIDE]
    Random random
    Random aside  # for what only some plans draw

    uint8_t* cells  # rows of teams, goals and ranks
    uint8_t* nothing  # a row of zeros for each team
    uint8_t* before  # ranks as they stood before a split
    float* hat  # the weights of the teams still to be drawn
    char* totals  # rows of table columns
    int8_t* keys  # wide columns, cut into bytes
    uint8_t* may_be_level  # [member][member], of the ranking in hand
    Limits* limits  # three for each fixture
    float* normals
    float* errors  # [rating][draw], every attack first
    float* factors  # that they put on goals
    float* form  # [venue][role][team][draw][2]: `usual_form` with those factors
    uint32_t* tallies
    uint64_t* answers  # what the look-ahead of draws has found out
    uint64_t answer_count
    int64_t patience  # the positions that it may still try
    uint16_t* reached  # room for the tally of stakes
    int32_t* taken  # room for `choose`

    const Step* steps
    const int32_t* lists
    const float* rate_table  # [venue][home][away][2]
    const float* usual_form  # [venue][role][team][2]: see `rates_as_products` in compile/matches.py
    const float* lot_weights
    const float* tilts  # [match][result][6], see `weigh_draws`
    size_t tally_size
    uint64_t pool  # counts the times that ratings were drawn
    int highest[2]  # of the digits
    int next_step
    int rank_sum  # at the last `Repeat`
    int teams, venues
    int reuse  # blocks that one pool of ratings serves: a power of two
    int runs_to_a_draw  # neighbouring lanes that share one, where it may be shared
    int live  # lanes that count: the last block may not be full
    float shared
    bint uncertain
    bint wide


cdef inline uint8_t* cell(Block* block, int row) noexcept nogil:
    return block.cells + <size_t>row * STRIDE


cdef inline char* total(Block* block, int row) noexcept nogil:
    return block.totals + (<size_t>row * STRIDE << block.wide)


cdef inline const int32_t* items(Block* block, List of) noexcept nogil:
    return block.lists + of.start


cdef inline float* rates_in(Block* block, size_t lane) noexcept nogil:
    """Return a lane's home rate, a row before its away rate. Neighbours lie in four planes: see `join_digits`."""
    return block.rates + lane % 4 * PLANE + lane // 4


cdef inline uint16_t set_of(uint16_t lane) noexcept nogil:
    """Return the set of ratings of one of the first DRAWS lanes. In this order, shifts join four limits in a word."""
    return lane % 4 * (DRAWS // 4) + lane // 4


cdef inline uint8_t mask(bint condition) noexcept nogil:
    return -<uint8_t>condition
