/* recorder.h: the Stage of <midden/stage.h> that adds what a staged function does to a graph. A Word is a Node. */
#pragma once

#include "vm/compiler/graph.h"

#include <midden/stage.h>

typedef VECTOR(Word) Words;

/* The way round a body that is being recorded, and the variables' values on that way. */
typedef struct Bypass {
    Block *block;
    Words variables;
} Bypass;

typedef struct Recorder {
    Stage stage;
    Graph *g;
    Words variables;
    VECTOR(Bypass) bypasses;
    BlockList declined;
    uint32_t first_id; /* of the nodes that it has made for the one that is being lowered */
} Recorder;

void recorder_start(Recorder *recorder, Graph *g);
void recorder_begin_node(Recorder *recorder);

/* After a fast path that may decline: the two bracket its slow path, which leaves its result in a Variable too. */
void recorder_begin_slow_path(Recorder *recorder);
void recorder_end_slow_path(Recorder *recorder);

Word word_of_node(Graph *g, Node *node);
static inline Node *node_of_word(Word word) { return (Node *)word.bits; }
