/* help.h: describes the options, from the tables that parse them. The same text is --help and docs/options.md. */
#pragma once

void help_print(void);

/* One option of the list that is being printed. */
void help_print_option(const char *form, const char *meaning);
