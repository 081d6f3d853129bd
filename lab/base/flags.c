/* flags.c: see flags.h. */
#include "lab/base/flags.h"

bool flags_parse(FlagSyntax syntax, GStrv *words, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(syntax.operands);
    g_option_context_set_summary(context, syntax.summary);
    g_option_context_set_ignore_unknown_options(context, syntax.leaves_unknown);
    g_option_context_add_main_entries(context, syntax.flags, NULL);
    return g_option_context_parse_strv(context, words, error);
}
