/* formula_test.c: PAPI's derived presets become weighted sums, which a machine without counters cannot show otherwise.
 */
#include "vm/observe/event_names.h"

#include <stdio.h>
#include <string.h>

static bool expect(const char *postfix, size_t count, const int32_t *expected) {
    int32_t weights[MOST_FORMULA_TERMS];
    bool is_sum = event_formula_weights(postfix, count, weights);
    bool is_right = expected ? is_sum && memcmp(weights, expected, count * sizeof *weights) == 0 : !is_sum;
    printf("%s %s\n", is_right ? "ok  " : "FAIL", postfix);
    return is_right;
}

int main(void) {
    bool passed = expect("N0|N1|2|*|+|N2|4|*|+|", 3, (int32_t[]){1, 2, 4});
    passed &= expect("N0|N1|N2|+|-", 3, (int32_t[]){1, -1, -1});
    const char *const not_sums[] = {"N0|N1|/|", "N0|N1|*|", "N0|N1|+|2|/|", "N0|#|*|N1|/|",
                                    "N0|+|",    "N0|N7|+|", "N0|N1|+|1|+|"};
    for (size_t i = 0; i < COUNT_OF(not_sums); i++)
        passed &= expect(not_sums[i], 2, NULL);
    return !passed;
}
