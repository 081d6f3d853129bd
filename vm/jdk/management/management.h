/* management.h: what stands behind java.lang.management's beans.
 * The JDK's two management libraries call the VM through one table, whose types and numbers are declared here because
 * the JDK ships no header for them. Each file of this folder fills in its own part. */
#pragma once

#include "vm/jdk/entry.h"

/* Adds the sink that counts collections. Must precede the heap's creation. */
void management_start(void);

typedef enum ThresholdKind {
    USAGE_HIGH = 901,
    USAGE_LOW,
    COLLECTION_USAGE_HIGH,
    COLLECTION_USAGE_LOW,
} ThresholdKind;

/* Each is defined by the file that fills it in. */
struct AttributeInfo;
struct LastCollection;
struct OptionValue;

typedef struct ManagementTable {
    void *reserved[2];
    jint (*version)(JNIEnv *env);
    jint (*optional_support)(JNIEnv *env, uint32_t *features);
    jint (*thread_infos)(JNIEnv *env, jlongArray ids, jint depth, jobjectArray infos);
    jobjectArray (*pools)(JNIEnv *env, jobject manager);
    jobjectArray (*managers)(JNIEnv *env, jobject pool);
    jobject (*pool_usage)(JNIEnv *env, jobject pool);
    jobject (*pool_peak_usage)(JNIEnv *env, jobject pool);
    jlong (*allocated_bytes)(JNIEnv *env, jlong id);
    void (*allocated_bytes_of_each)(JNIEnv *env, jlongArray ids, jlongArray results);
    jobject (*memory_usage)(JNIEnv *env, jboolean of_heap);
    jlong (*number)(JNIEnv *env, jobject manager, jint attribute);
    jboolean (*get_switch)(JNIEnv *env, jint attribute);
    jboolean (*set_switch)(JNIEnv *env, jint attribute, jboolean on);
    void *never_called_for_numbers;
    jobjectArray (*monitor_deadlocks)(JNIEnv *env);
    void *never_called_for_cpu_time;
    jobjectArray (*option_names)(JNIEnv *env);
    jint (*option_values)(JNIEnv *env, jobjectArray names, struct OptionValue *values, jint count);
    jint (*internal_thread_times)(JNIEnv *env, jobjectArray names, jlongArray times);
    jboolean (*reset)(JNIEnv *env, jvalue subject, jint statistic);
    void (*set_sensor)(JNIEnv *env, jobject pool, ThresholdKind kind, jobject sensor);
    jlong (*set_threshold)(JNIEnv *env, jobject pool, ThresholdKind kind, jlong bytes);
    jobject (*pool_collection_usage)(JNIEnv *env, jobject pool);
    jint (*collection_attributes)(JNIEnv *env, jobject manager, struct AttributeInfo *attributes, jint count);
    void (*last_collection)(JNIEnv *env, jobject manager, struct LastCollection *last);
    jlong (*cpu_time)(JNIEnv *env, jlong id, jboolean includes_system);
    void (*cpu_time_of_each)(JNIEnv *env, jlongArray ids, jlongArray results, jboolean includes_system);
    jint (*dump_heap)(JNIEnv *env, jstring path, jboolean only_live);
    jobjectArray (*deadlocks)(JNIEnv *env, jboolean monitors_only);
    void *never_called_to_set_an_option; /* none is writable */
    jlong (*total_allocated_bytes)(JNIEnv *env);
    jobjectArray (*dump_threads)(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers, jint depth);
    void (*enable_notifications)(JNIEnv *env, jobject manager, jboolean on);
    void *never_called_for_diagnostic_commands[5]; /* optional_support does not offer them */
} ManagementTable;

void management_add_memory_functions(ManagementTable *table);
void management_add_notification_functions(ManagementTable *table);
void management_add_thread_functions(ManagementTable *table);
void management_add_option_functions(ManagementTable *table);

/* An id of 0 means every thread. */
void management_reset_delay_times(Thread *thread, int64_t id);

size_t management_option_count(void);
