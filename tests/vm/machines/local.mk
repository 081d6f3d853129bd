TESTS += tests/vm/machines/kernels.test tests/vm/machines/limits.test

check_LTLIBRARIES += tests/vm/machines/other_machine.la
tests_vm_machines_other_machine_la_SOURCES = tests/vm/machines/other_machine.c
tests_vm_machines_other_machine_la_LDFLAGS = -module -avoid-version -rpath /nowhere
