/* The two things that compilers do not vectorise by themselves. Each has a plain form too, which gives the same. */

#include <stdint.h>
#include <string.h>

/* The kernel's inline functions vectorise only once their constant arguments are known, so inlining is not optional. */
#if defined(__GNUC__)
#define ROLLED _Pragma("GCC unroll 1") /* unrolled, a loop would run out of registers */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline, unused))
#elif defined(_MSC_VER)
#define ROLLED
#undef CYTHON_INLINE
#define CYTHON_INLINE __forceinline
#pragma fp_contract(off) /* no fused multiply-add, so that every build rounds alike */
#endif

#if defined(__AVX512BW__)
#include <immintrin.h>
typedef __m512i Vector;
#define FLIP(v, bits) _mm512_xor_si512(v, _mm512_set1_epi8(bits))
#define DIGITS(v, shift) _mm512_and_si512(_mm512_srli_epi16(v, shift), _mm512_set1_epi8(15))
#define LOOK_UP(table, digits) _mm512_shuffle_epi8(_mm512_broadcast_i32x4(*(const __m128i*)(table)), digits)
#define COUNT_IF_LESS(n, a, b) _mm512_mask_sub_epi8(n, _mm512_cmplt_epi8_mask(a, b), n, _mm512_set1_epi8(-1))
#elif defined(__AVX2__)
#include <immintrin.h>
typedef __m256i Vector;
#define FLIP(v, bits) _mm256_xor_si256(v, _mm256_set1_epi8(bits))
#define DIGITS(v, shift) _mm256_and_si256(_mm256_srli_epi16(v, shift), _mm256_set1_epi8(15))
#define LOOK_UP(table, digits) _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(*(const __m128i*)(table)), digits)
#define COUNT_IF_LESS(n, a, b) _mm256_sub_epi8(n, _mm256_cmpgt_epi8(b, a))
#elif defined(__SSE4_1__)
#include <immintrin.h>
typedef __m128i Vector;
#define FLIP(v, bits) _mm_xor_si128(v, _mm_set1_epi8(bits))
#define DIGITS(v, shift) _mm_and_si128(_mm_srli_epi16(v, shift), _mm_set1_epi8(15))
#define LOOK_UP(table, digits) _mm_shuffle_epi8(*(const __m128i*)(table), digits)
#define COUNT_IF_LESS(n, a, b) _mm_sub_epi8(n, _mm_cmpgt_epi8(b, a))
#elif defined(__aarch64__)
#include <arm_neon.h>
typedef int8x16_t Vector;
#define FLIP(v, bits) veorq_s8(v, vdupq_n_s8(bits))
#define DIGITS(v, shift) vandq_s8(vshlq_s8(v, vdupq_n_s8(-(shift))), vdupq_n_s8(15))
#define LOOK_UP(table, digits) vqtbl1q_s8(vld1q_s8(table), vreinterpretq_u8_s8(digits))
#define COUNT_IF_LESS(n, a, b) vsubq_s8(n, vreinterpretq_s8_u8(vcltq_s8(a, b)))
#endif

/* Write `start`, and a goal more for each of a lane's `depth` limits that its random byte, flipped, is below.
   With `digits`, each row of limits is a table of 16, where a lane looks up the four bits from `shift` on.
   Without, each row has 64 limits, and lane i has limit i % 64. */
static CYTHON_INLINE void count_goals(const int8_t* limits, int depth, const uint8_t* digits, int shift, const uint8_t* bits,
                               uint8_t flip, const uint8_t* start, uint8_t* goals, int lanes) {
#ifdef LOOK_UP
    for (int first = 0; first < lanes / (int)sizeof(Vector); first += 4) {
        Vector drawn[4], count[4], digit[4];
        for (int v = 0; v < 4; v++) {
            drawn[v] = FLIP(((const Vector*)bits)[first + v], flip);
            count[v] = ((const Vector*)start)[first + v];
        }
        if (digits) {
            for (int v = 0; v < 4; v++) digit[v] = DIGITS(((const Vector*)digits)[first + v], shift);
            ROLLED for (int k = 0; k < depth; k++)
                for (int v = 0; v < 4; v++)
                    count[v] = COUNT_IF_LESS(count[v], drawn[v], LOOK_UP(limits + 16 * k, digit[v]));
        } else {
            ROLLED for (int k = 0; k < depth; k++)
                for (int v = 0; v < 4; v++)
                    count[v] = COUNT_IF_LESS(count[v], drawn[v], ((const Vector*)(limits + 64 * k))[v % (64 / sizeof(Vector))]);
        }
        for (int v = 0; v < 4; v++) ((Vector*)goals)[first + v] = count[v];
    }
#else
    if (digits) {
        uint8_t table[16][256] = {{0}};
        for (int k = 0; k < depth; k++)
            for (int digit = 0; digit < 16; digit++)
                if (limits[16 * k + digit] > -128) memset(table[digit], k + 1, limits[16 * k + digit] + 128);
        for (int lane = 0; lane < lanes; lane++)
            goals[lane] = start[lane] + table[digits[lane] >> shift & 15][bits[lane] ^ flip ^ 128];
    } else {
        for (int first = 0; first < lanes; first += 64) {
            uint8_t count[64];
            memcpy(count, start + first, 64);
            for (int k = 0; k < depth; k++)
                for (int lane = 0; lane < 64; lane++) count[lane] += (int8_t)(bits[first + lane] ^ flip) < limits[64 * k + lane];
            memcpy(goals + first, count, 64);
        }
    }
#endif
}

/* Fetch four pairs of floats, times four more if `theirs` are given. Write the firsts together, and the seconds. */
static CYTHON_INLINE void fetch_pairs(const double* pairs, const size_t* at, const double* factors, const size_t* theirs,
                                      float* firsts, float* seconds) {
#ifdef __GNUC__
    typedef float Four __attribute__((vector_size(16)));
    typedef double Halves __attribute__((vector_size(16)));
    Four a = (Four)(Halves){pairs[at[0]], pairs[at[1]]}, b = (Four)(Halves){pairs[at[2]], pairs[at[3]]};
    if (theirs) {
        a *= (Four)(Halves){factors[theirs[0]], factors[theirs[1]]};
        b *= (Four)(Halves){factors[theirs[2]], factors[theirs[3]]};
    }
    *(Four*)firsts = (Four){a[0], a[2], b[0], b[2]};
    *(Four*)seconds = (Four){a[1], a[3], b[1], b[3]};
#else
    for (int k = 0; k < 4; k++) {
        firsts[k] = ((const float*)(pairs + at[k]))[0] * (theirs ? ((const float*)(factors + theirs[k]))[0] : 1);
        seconds[k] = ((const float*)(pairs + at[k]))[1] * (theirs ? ((const float*)(factors + theirs[k]))[1] : 1);
    }
#endif
}
