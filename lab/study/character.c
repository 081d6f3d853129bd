/* character.c: see character.h. */
#include "lab/study/character.h"

#include "lab/base/files.h"
#include "lab/base/phrase.h"

#define GROUP "workload"

static void put_number(GKeyFile *keys, const char *key, double number) {
    if (!isnan(number))
        g_key_file_set_double(keys, GROUP, key, number);
}

bool character_write(const Character *character, const char *folder, GError **error) {
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_key_file_set_string(keys, GROUP, "name", character->workload);
    g_key_file_set_string(keys, GROUP, "size", character->size);
    put_number(keys, "peak_live_mib", character->peak_live_mib);
    put_number(keys, "survival_percent", character->survival_percent);
    g_autofree char *text = g_key_file_to_data(keys, NULL, NULL);
    return write_file(folder, CHARACTER_FILE, text, error);
}

static const char *text_of(GKeyFile *keys, const char *key) {
    return phrase_take(g_key_file_get_string(keys, GROUP, key, NULL) ?: g_strdup(""));
}

static double number_of(GKeyFile *keys, const char *key) {
    g_autoptr(GError) error = NULL;
    double number = g_key_file_get_double(keys, GROUP, key, &error);
    return error ? NAN : number;
}

void characters_read(const char *result_folder, GArray *characters) {
    g_autofree char *folder = g_build_filename(result_folder, CHARACTERS_FOLDER, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, CHARACTER_FILE, NULL);
        g_autoptr(GKeyFile) keys = g_key_file_new();
        if (!g_key_file_load_from_file(keys, path, G_KEY_FILE_NONE, NULL))
            continue;
        Character character = {text_of(keys, "name"), text_of(keys, "size"), number_of(keys, "peak_live_mib"),
                               number_of(keys, "survival_percent")};
        g_array_append_val(characters, character);
    }
}
