/* consumers.h: follows the references that collections have queued, until Java's threads have dealt with them.
 * Until then a finalizer, a Cleaner or any other consumer of a ReferenceQueue may be holding memory that is about to
 * become garbage. So a thread that finds the heap full waits for them before it gives up. */
#pragma once

#include "vm/thread/thread.h"

/* What ReferenceQueue's methods are about to do. None reaches a safepoint, and saying a thing twice does no harm. */
void consumers_note_enqueue(Object *queue);
void consumers_note_remove(Object *queue); /* the calling thread will wait for a reference */
void consumers_note_poll(Object *queue);   /* it holds the queue's lock, and takes a reference if there is one */

/* Goes up whenever references are dealt with. */
uint64_t consumers_progress(void);

/* Waits while there are references to deal with and somebody is doing so, but never for long: the caller may be a
 * consumer itself, or hold a lock that one needs. */
void consumers_await(Thread *thread);
