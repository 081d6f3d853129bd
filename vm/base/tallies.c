/* tallies.c: see tallies.h. */
#include "vm/base/tallies.h"

static Tallies discarded;
_Thread_local Tallies *own_tallies = &discarded;

void tallies_adopt(Tallies *tallies) { own_tallies = tallies ? tallies : &discarded; }
