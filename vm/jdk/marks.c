/* marks.c: see marks.h. */
#include "vm/jdk/marks.h"

#include "vm/heap/heap.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/natives.h"

#include <regex.h>
#include <unistd.h>

/* A longer line is matched, and recorded, by its start. */
#define LONGEST_LINE 1024

typedef struct Line {
    size_t length;
    char text[LONGEST_LINE + 1];
} Line;

typedef VECTOR(char *) Matches;

static regex_t wanted;
static Mutex lock;
static Line unfinished[STDERR_FILENO + 1]; /* by descriptor */

static void end_line(Line *line, Matches *matches) {
    line->text[line->length - (line->length && line->text[line->length - 1] == '\r')] = '\0';
    line->length = 0;
    if (regexec(&wanted, line->text, 0, NULL, 0) == 0)
        VECTOR_PUSH(matches, text_copy(line->text));
}

/* `bytes` lies in the heap, so the marks are made once it has been read. */
static void watch(Thread *thread, Line *line, const char *bytes, size_t count) {
    Matches matches = {0};
    mutex_lock(&lock);
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] == '\n')
            end_line(line, &matches);
        else if (line->length < LONGEST_LINE)
            line->text[line->length++] = bytes[i];
    }
    mutex_unlock(&lock);
    FOR_EACH(text, &matches) {
        heap_mark_trace(thread, *text);
        native_free(*text);
    }
    VECTOR_FREE(&matches);
}

/* The JDK's own function then does the writing, and throws if the arguments are wrong. */
static Value write_bytes(Thread *thread, Value *arguments) {
    Object *descriptor = GET_OBJECT(arguments[0].object, FileOutputStream, fd), *array = arguments[1].object;
    int32_t number = FIELD(int32_t, descriptor, FileDescriptor, fd), offset = arguments[2].i, count = arguments[3].i;
    if ((number == STDOUT_FILENO || number == STDERR_FILENO) && array && offset >= 0 && count >= 0 &&
        count <= array_length(array) - offset)
        watch(thread, &unfinished[number], array_elements(array) + offset, (size_t)count);
    return native_call(thread, thread->frame->method, arguments);
}

static const BuiltinClass watchers[] = {{"java/io/FileOutputStream", BUILTINS({"writeBytes", NULL, write_bytes})}, {0}};

const char *marks_start(const char *pattern) {
    int status = regcomp(&wanted, pattern, REG_EXTENDED | REG_NOSUB);
    if (status == 0) {
        builtins_register(watchers);
        return NULL;
    }
    char reason[128];
    regerror(status, &wanted, reason, sizeof reason);
    return text_format("Invalid -XX:GCTraceMarks=%s: %s", pattern, reason);
}
