/* jdk_check.h: finding out which version the JDK is, before anything depends on that. */
#pragma once

/* Fills in jdk_identity. Returns NULL if Midden can run on this JDK; otherwise why not, which the caller frees. */
char *jdk_objection(void);
