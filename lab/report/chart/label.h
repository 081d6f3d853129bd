/* label.h: text in a figure. Lengths are in inches, for the figures' font. Every result is a phrase. */
#pragma once

#include "lab/base/phrase.h"

#define LINE_HEIGHT 0.135

/* Slightly more than `text` takes in DejaVu Sans, which is as wide as a sans-serif font comes. */
double label_width(const char *text);

/* `text`, with as much of its middle left out as is needed to fit `width`. */
const char *label_fit(const char *text, double width);

/* `text`, broken at spaces into lines that fit `width`. */
const char *label_wrap(const char *text, double width);

/* `text` as a gnuplot string that every terminal draws as it stands, in a script or in a data file. */
const char *label_quote(const char *text);
