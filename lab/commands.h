/* commands.h: midden-lab's commands. Each takes the arguments from its own name on, and returns the exit status. */
#pragma once

int command_run(char *const *arguments);
int command_minheap(char *const *arguments);
int command_report(char *const *arguments);
int command_list(char *const *arguments);
int command_export(char *const *arguments);
