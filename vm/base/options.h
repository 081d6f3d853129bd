/* options.h: the VM's own settings. They are constant once the command line has been read. */
#pragma once

#include "vm/base/vector.h"

#include <midden/option.h>

#define WITHIN(value, low, high) .number = value, .least = low, .most = high

/* X(name, kind, default, help). A number of 0 that was not given is worked out at start-up. */
#define VM_OPTIONS(X)                                                                                                  \
    X(GC, TEXT, .text = "serial", "the collector: a built-in one's name, or a plug-in's path")                         \
    X(ListCollectors, FLAG, .flag = false, "print the built-in collectors and exit")                                   \
    X(ListOptions, FLAG, .flag = false, "print this help and exit")                                                    \
    X(InitialHeapSize, NUMBER, .number = 0, "-Xms; by default InitialRAMPercentage of memory, or 1/64 up to 64 MB")    \
    X(MaxHeapSize, NUMBER, .number = 0, "-Xmx, copy reserves included; by default MaxRAMPercentage of memory")         \
    X(MaxRAM, NUMBER, .number = 0, "the memory that defaults are shares of; by default the machine's or container's")  \
    X(MaxRAMPercentage, TEXT, .text = "25", "the default maximum heap")                                                \
    X(MinRAMPercentage, TEXT, .text = "50", "the same where that would be under 126 MB")                               \
    X(InitialRAMPercentage, TEXT, .text = NULL, "the default initial heap")                                            \
    X(UseCompressedClassPointers, FLAG, .flag = true, "12-byte headers; if off, 16, and 24 for arrays")                \
    X(ThreadStackSize, NUMBER, .number = 1024, "-Xss, in KB")                                                          \
    X(UseCompressedOops, FLAG, .flag = true, "use 32-bit references if the heap is small enough")                      \
    X(ObjectAlignmentInBytes, NUMBER, WITHIN(8, 8, 8), "objects' alignment, which is always 8")                        \
    X(UseTLAB, FLAG, .flag = true, "allocate from thread-local buffers")                                               \
    X(PreparePages, FLAG, .flag = true,                                                                                \
      "fault the heap's new pages in on another thread, just before they are needed")                                  \
    X(AlwaysPreTouch, FLAG, .flag = false, "fault the heap's memory in as it grows, before objects need it")           \
    X(BytecodeVerificationRemote, FLAG, .flag = true, "verify all but the boot loader's classes")                      \
    X(BytecodeVerificationLocal, FLAG, .flag = false, "verify the boot loader's classes")                              \
    X(ShowCodeDetailsInExceptionMessages, FLAG, .flag = true, "say in a NullPointerException what was null")           \
    X(MetaspaceSize, NUMBER, .number = 21 * MIB, "collect when classes that can be unloaded first take this much")     \
    X(MaxMetaspaceSize, NUMBER, .number = UINT64_MAX, "the limit on class metadata")                                   \
    X(ClassUnloading, FLAG, .flag = true, "free the classes of dead loaders; -Xnoclassgc turns it off")                \
    X(UseCompiler, FLAG, .flag = true, "compile hot methods to machine code; -Xint turns it off")                      \
    X(UseInterpreter, FLAG, .flag = true, "interpret a method until it is hot; -Xcomp turns it off")                   \
    X(BackgroundCompilation, FLAG, .flag = true, "run on while a method is compiled; -Xbatch turns it off")            \
    X(TieredStopAtLevel, NUMBER, WITHIN(4, 0, 4), "0 for no compiling, 1 to 3 for quick code alone, 4 for full code")  \
    X(CompileThreshold, NUMBER, WITHIN(2000, 0, INT32_MAX),                                                            \
      "the calls that earn full code; a sixteenth earn quick code")                                                    \
    X(ReservedCodeCacheSize, NUMBER, WITHIN(240 * MIB, 64 * KIB, 2 * GIB), "the most machine code that is kept")       \
    X(CompileCommand, TEXT, .text = NULL, "exclude, compileonly, dontinline or print; a comma; CLASS::METHOD")         \
    X(Inline, FLAG, .flag = true, "compile small and hot callees into their callers")                                  \
    X(DoEscapeAnalysis, FLAG, .flag = true, "do not allocate or lock an object that never leaves its compiled code")   \
    X(ElideBarriers, FLAG, .flag = true, "leave out of compiled code the barriers that the collector can do without")  \
    X(UseOnStackReplacement, FLAG, .flag = true, "move a frame that is in a hot loop into machine code")               \
    X(PrintCompilation, FLAG, .flag = false, "print a line as each method's code is made or given up")                 \
    X(PrintHotMethods, FLAG, .flag = false, "print at exit the methods that have run most")                            \
    X(PrintCompilerGraph, FLAG, .flag = false, "with CompileCommand=print, show the graph after each pass")            \
    X(DumpPerfMapAtExit, FLAG, .flag = false, "name machine code for perf, in /tmp/perf-PID.map")                      \
    X(VerifyCompiler, FLAG, .flag = false, "check the compiler's graph after each pass")                               \
    X(FailGuardsOneIn, NUMBER, .number = 0, "stress: compiled code's checks give up at random, at these odds")         \
    X(InvalidateOneIn, NUMBER, .number = 0, "stress: its polls make it invalid at random")                             \
    X(CollectAtPollOneIn, NUMBER, .number = 0, "stress: its polls collect at random")                                  \
    X(CompilerRegisters, NUMBER, WITHIN(16, 4, 16), "stress: the most registers of each kind that it uses")            \
    X(LastCompilation, NUMBER, .number = UINT64_MAX,                                                                   \
      "compile nothing after this number, to find a faulty one by halving")                                            \
    X(VerifyBeforeGC, FLAG, .flag = false, "check the heap before each collection")                                    \
    X(VerifyAfterGC, FLAG, .flag = false, "check the heap after each collection")                                      \
    X(GCStressBytes, NUMBER, .number = 0, "collect each time that this many bytes have been allocated")                \
    X(GCTrace, TEXT, .text = NULL, "write a trace to this file; %p is the process's id, %t the time")                  \
    X(GCTraceMarks, TEXT, .text = NULL, "mark the trace at each line of output that matches this regular expression")  \
    X(GCCounters, TEXT, .text = NULL, "PAPI presets or native events to count, with commas; or default")               \
    X(Deterministic, FLAG, .flag = false, "run threads in turns on a seeded schedule, with virtual clocks")            \
    X(RandomSeed, NUMBER, .number = 1, "of that schedule, and of identity hashes")                                     \
    X(LongestTurn, NUMBER, WITHIN(1000000, 1, 1000000000),                                                             \
      "in that schedule, in virtual ns; shorter ones find more races")                                                 \
    X(MutatorSpeedup, NUMBER, WITHIN(1, 1, 1000), "make bytecodes this many times quicker in virtual time")            \
    X(CountOperations, FLAG, .flag = false, "count bytecodes, allocations, reference accesses and barriers' paths")    \
    X(ProfileLifetimes, FLAG, .flag = false, "trace the sizes and lifetimes of objects, by allocation site")           \
    X(LifetimePrecision, NUMBER, WITHIN(0, KIB, 0),                                                                    \
      "of lifetimes, in bytes allocated (default: an eighth of what is live)")                                         \
    X(SimulateCaches, FLAG, .flag = false, "count the misses of simulated caches; implies Deterministic")              \
    X(SimulatedCaches, TEXT, .text = NULL, "SIZE:WAYS:LINE for each level, with commas (default: the machine's)")      \
    X(SimulatedTLB, TEXT, .text = "1536:12:4k", "ENTRIES:WAYS:PAGE")                                                   \
    X(RecordHeapMap, FLAG, .flag = false, "trace a picture of the heap before and after each collection")              \
    X(HeapMapCells, NUMBER, WITHIN(256, 1, 4096), "how many parts that picture has")                                   \
    X(PrintClassHistogram, FLAG, .flag = false, "show what fills the heap, at SIGQUIT and the first OutOfMemoryError") \
    X(PrintGC, FLAG, .flag = false, "the same as -Xlog:gc")                                                            \
    X(PrintGCDetails, FLAG, .flag = false, "the same as -Xlog:gc*")                                                    \
    X(PrintCommandLineFlags, FLAG, .flag = false, "print the options that were given or worked out")                   \
    X(PrintFlagsFinal, FLAG, .flag = false, "print every option's value")                                              \
    X(ExplicitGCInvokesConcurrent, FLAG, .flag = false,                                                                \
      "make System.gc() await a concurrent cycle, where there is one")                                                 \
    X(DisableExplicitGC, FLAG, .flag = false, "make System.gc() do nothing")                                           \
    X(SoftRefLRUPolicyMSPerMB, NUMBER, .number = 1000, "how long an unused soft reference lives, per free MB of heap") \
    X(ExitOnOutOfMemoryError, FLAG, .flag = false, "exit with status 3 when the heap is full")                         \
    X(MaxDirectMemorySize, NUMBER, .number = 0, "the limit on direct buffers (default: the maximum heap)")             \
    X(MaxJavaStackTraceDepth, NUMBER, .number = 1024, "the most frames in a stack trace; 0 for all")                   \
    X(ActiveProcessorCount, NUMBER, .number = 0, "the processors that the VM assumes it has")                          \
    X(MaxFDLimit, FLAG, .flag = true, "raise the limit on open files as far as `ulimit -Hn` allows")                   \
    X(ReduceSignalUsage, FLAG, .flag = false, "-Xrs: leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone")                 \
    X(IgnoreUnrecognizedVMOptions, FLAG, .flag = false, "pass over unknown options")                                   \
    X(UnlockDiagnosticVMOptions, FLAG, .flag = false, "accepted: no option is locked")                                 \
    X(UnlockExperimentalVMOptions, FLAG, .flag = false, "accepted: no option is locked")

/* One -ea or -da with an argument. */
typedef struct AssertionRule {
    const char *name; /* with slashes */
    bool is_package, enabled;
} AssertionRule;

typedef struct Options {
#define DECLARE(name, ...) Option name;
    VM_OPTIONS(DECLARE)
#undef DECLARE
    VECTOR(const char *) arguments;        /* all that the VM was given */
    VECTOR(Option *) effective;            /* those that the VM or the chosen collector obeys */
    VECTOR(const char *) ignored;          /* names of given options that mean nothing to the chosen collector */
    VECTOR(const char *) properties;       /* keys and values in turn; where a key repeats, the last wins */
    VECTOR(const char *) compile_commands; /* every CompileCommand */
    VECTOR(AssertionRule) assertion_rules;
    const char *interpreted_for; /* what has turned the compiler off, if the user has not */
    bool user_assertions, system_assertions, preview_features;
    bool vm_is_watched, collector_is_watched; /* see watch.h */
} Options;

extern Options options;

/* HotSpot's word for it. */
static inline const char *execution_mode(void) {
    return !options.UseCompiler.flag ? "interpreted" : options.UseInterpreter.flag ? "mixed" : "compiled";
}

/* The VM's own options, ending with NULL. */
extern Option *const vm_option_list[];

/* Reads a number with an optional k, m, g or t. */
bool parse_size(const char *text, uint64_t *size);
