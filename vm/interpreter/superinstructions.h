/* superinstructions.h: pairs of operations that share one handler, chosen from the profiles of applications.
 * Both instructions keep their operands and the second keeps its own handler, so a branch may still land on it, and
 * the translator need not know which pairs exist. */
#pragma once

#define PLAIN_PAIRS(X, _) X(_, const, const_high) X(_, move, call_virtual)

#define REFERENCE_PAIRS(X, _) X(_, mirror, get_reference)
