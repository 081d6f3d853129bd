/* quote.h: writes any text into another language so that it stays text. The caller frees each result. */
#pragma once

/* One CSV field (RFC 4180). What a spreadsheet would run as a formula gets a leading apostrophe. */
char *quote_csv(const char *text);

/* A gnuplot string, on one line. The terminal must be `noenhanced`, or _ ^ @ and & become markup. */
char *quote_gnuplot(const char *text);

/* LaTeX text for a cell of a table, on one line. It needs no package. */
char *quote_latex(const char *text);

/* One part of a path, which is never hidden and needs no quoting anywhere. Different texts give different names. */
char *quote_file_name(const char *text);

/* A command line that a POSIX shell would split into `arguments`, which ends with NULL. */
char *quote_command(char *const *arguments);
