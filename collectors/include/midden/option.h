/* option.h: a -XX: option, declared by whoever obeys it. The VM parses and checks it before a collector is created. */
#pragma once

#include <midden/base.h>

typedef enum OptionKind {
    OPTION_FLAG,   /* -XX:+Name, -XX:-Name */
    OPTION_NUMBER, /* -XX:Name=8, -XX:Name=64m */
    OPTION_TEXT,   /* -XX:Name=anything */
} OptionKind;

typedef struct Option {
    const char *name;
    const char *help;
    OptionKind kind;
    uint64_t least, most; /* a number's range; `most` = 0 sets no upper bound */
    union {               /* the default, until the user gives a value */
        bool flag;
        uint64_t number;
        const char *text;
    };
    bool given;
} Option;

/* For a number whose default is worked out: returns the user's value, or else this one. The trace shows the result. */
static inline uint64_t option_settle(Option *option, uint64_t worked_out) {
    return option->given ? option->number : (option->number = worked_out);
}
