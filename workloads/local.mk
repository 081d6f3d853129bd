# Each folder here that has a workload.ini becomes NAME.ini and NAME.jar in the build's workloads/ folder. The jar holds
# the folder's classes and other files, and the classes of common/ that they use.
WORKLOAD_NAMES = $(patsubst $(srcdir)/workloads/%/workload.ini,%,$(wildcard $(srcdir)/workloads/*/workload.ini))
workload_files = $(filter-out %.ini %~,$(wildcard $(srcdir)/workloads/$(1)/*))

# A driver is compiled against the libraries that its manifest names. While one of them is not installed the jar is left
# out, and the lab names the package.
workload_libraries = $(filter /%.jar,$(subst :, ,$(file <$(srcdir)/workloads/$(1)/workload.ini)))
workload_lacks = $(filter-out $(wildcard $(call workload_libraries,$(1))),$(call workload_libraries,$(1)))
WORKLOAD_DRIVERS = $(foreach name,$(WORKLOAD_NAMES),$(if $(call workload_lacks,$(name)),,$(name)))

workloaddir = $(pkgdatadir)/workloads
workload_DATA = $(WORKLOAD_NAMES:%=workloads/%.ini) $(WORKLOAD_DRIVERS:%=workloads/%.jar)
CLEANFILES += $(workload_DATA)
EXTRA_DIST += workloads/common $(WORKLOAD_NAMES:%=workloads/%)

# Release 11 lets older JDKs be peers. -path: Debian's jars name optional ones in their Class-Path. Inline concatenation
# keeps the drivers from spending start-up time on method handles that the applications would not use.
WORKLOAD_QUICK_START = -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-Xshare:auto
WORKLOAD_JAVAC = $(JDK)/bin/javac $(WORKLOAD_QUICK_START) --release 11 -Xlint:all,-path -Werror -proc:none \
    -XDstringConcat=inline -sourcepath $(srcdir)/workloads/common

.SECONDEXPANSION:
workloads/%.jar: $$(call workload_files,$$*) $(call workload_files,common)
	$(AM_V_GEN)rm -rf $@.classes && $(MKDIR_P) $@.classes
	$(AM_V_at)$(WORKLOAD_JAVAC) -cp $@.classes$(subst .jar :,.jar:,$(addprefix :,$(call workload_libraries,$*))) \
	    -d $@.classes $(filter %.java,$(call workload_files,$*))
	$(AM_V_at)$(JDK)/bin/jar $(WORKLOAD_QUICK_START) --create --file $@ -C $@.classes . \
	    $(foreach resource,$(filter-out %.java,$^),-C $(dir $(resource)) $(notdir $(resource)))
	$(AM_V_at)rm -rf $@.classes

workloads/%.ini: $(srcdir)/workloads/%/workload.ini
	$(AM_V_GEN)$(MKDIR_P) workloads && cp -f $< $@
