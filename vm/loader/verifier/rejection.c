/* rejection.c: words the checker's first complaint as HotSpot would begin it. */
#include "vm/loader/verifier/checker.h"

/* Takes over `message`. */
static bool record(Checker *checker, RejectionKind kind, char *message) {
    if (checker->failed)
        free(message);
    else
        checker->rejection = (Rejection){kind, message};
    checker->failed = true;
    return false;
}

static char *add_location(const Checker *checker, char *message) {
    const Method *method = checker->method;
    uint32_t at = checker->instruction ? checker->instruction->at : 0;
    text_append(&message, "\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n", checker->cls->name->text,
                method->name->text, method->descriptor->text, at, bytecode_name(checker->code.bytecode.data[at]));
    return message;
}

bool reject(Checker *checker, const char *format, ...) {
    return record(checker, REJECTED_CODE, add_location(checker, TEXT_OF_ARGUMENTS(format)));
}

bool reject_mismatch(Checker *checker, const Mismatch *mismatch, const char *format, ...) {
    char *message = add_location(checker, TEXT_OF_ARGUMENTS(format));
    if (mismatch->place) {
        OWNED char *found = type_describe(mismatch->found), *wanted = type_describe(mismatch->wanted);
        text_append(&message, "  Reason:\n    Type %s (current frame, %s[%u]) is not assignable to %s\n", found,
                    mismatch->place, mismatch->index, wanted);
    }
    return record(checker, REJECTED_CODE, message);
}

bool reject_table(Checker *checker, const char *format, ...) {
    char *message = TEXT_OF_ARGUMENTS(format);
    OWNED char *method = method_describe(checker->method);
    text_append(&message, " in method '%s'", method);
    return record(checker, REJECTED_TABLE, message);
}

bool reject_stack_map(Checker *checker, const char *problem) {
    return record(checker, REJECTED_STACK_MAP, text_format("StackMapTable format error: %s", problem));
}
