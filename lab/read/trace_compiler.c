/* trace_compiler.c: reads the records of what the compiler does. */
#include "lab/read/trace_record.h"

static Code code(Reader *reader, const Json *record) {
    return (Code){number(reader, record, "id"), number(reader, record, "level"),
                  required_text(reader, record, "method"), number(reader, record, "loop_at")};
}

void trace_read_compilation(Reader *reader, const Json *record) {
    CompilationEvent compilation = {
        .code = code(reader, record),
        .start = required_number(reader, record, "start_ns"),
        .duration = required_number(reader, record, "duration_ns"),
        .bytecode_size = number(reader, record, "bytecode_bytes"),
        .code_size = number(reader, record, "code_bytes"),
        .failure = text(reader, record, "failure"),
    };
    if (reached(reader, compilation.start + compilation.duration))
        TELL(reader->listener, compilation, reader->recording, &compilation);
}

void trace_read_deoptimization(Reader *reader, const Json *record) {
    DeoptimizationEvent deoptimization = {
        .code = code(reader, record),
        .time = required_number(reader, record, "time_ns"),
        .reason = text(reader, record, "reason"),
        .place = text(reader, record, "place"),
        .ends_use = flag(reader, record, "ends_use"),
    };
    if (reached(reader, deoptimization.time))
        TELL(reader->listener, deoptimization, reader->recording, &deoptimization);
}
