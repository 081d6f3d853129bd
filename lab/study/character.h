/* character.h: what a workload is like, whichever collectors it is then compared under. run/characterise.c measures it,
 * and a result folder keeps it in characters/WORKLOAD/character.ini. */
#pragma once

#include "lab/base/units.h"

#define CHARACTERS_FOLDER "characters"
#define CHARACTER_FILE "character.ini"

/* Its strings are phrases. What could not be measured is NAN. */
typedef struct Character {
    const char *workload, *size;
    double peak_live_mib, survival_percent;
} Character;

bool character_write(const Character *character, const char *folder, GError **error);

/* Appends those of a result folder to an array of Character. */
void characters_read(const char *result_folder, GArray *characters);
