# Each folder here becomes NAME.jar (its driver) and NAME.ini (its manifest) in the build's workloads/ folder.
# Drivers reach h2 and xalan through the JDK's own interfaces. ecj's needs the application to compile, and is left
# out where that is not installed; the lab then names the package.
ECJ_JAR = /usr/share/java/eclipse-jdt-core.jar
WORKLOAD_NAMES = ecj h2 hello xalan
WORKLOAD_DRIVERS = $(filter-out $(if $(wildcard $(ECJ_JAR)),,ecj),$(WORKLOAD_NAMES))

workloaddir = $(pkgdatadir)/workloads
workload_DATA = $(WORKLOAD_NAMES:%=workloads/%.ini) $(WORKLOAD_DRIVERS:%=workloads/%.jar)
CLEANFILES += $(workload_DATA)
EXTRA_DIST += workloads/Driver.java $(WORKLOAD_NAMES:%=workloads/%)

# -path: Debian's jars name optional ones in their Class-Path. Inline concatenation keeps the drivers from spending
# start-up time on method handles that the applications would not use.
WORKLOAD_JAVAC = $(JDK)/bin/javac -Xlint:all,-path -Werror -proc:none -XDstringConcat=inline

workloads/ecj.jar: $(srcdir)/workloads/ecj/Compilation.java $(srcdir)/workloads/ecj/SourceGenerator.java
workloads/h2.jar: $(srcdir)/workloads/h2/OrderEntry.java
workloads/hello.jar: $(srcdir)/workloads/hello/Hello.java
workloads/xalan.jar: $(srcdir)/workloads/xalan/Catalogues.java $(srcdir)/workloads/xalan/page.xsl

workloads/%.jar: $(srcdir)/workloads/Driver.java
	$(AM_V_GEN)rm -rf $@.classes && $(MKDIR_P) $@.classes
	$(AM_V_at)$(WORKLOAD_JAVAC) -cp $(ECJ_JAR) -d $@.classes $(filter %.java,$^)
	$(AM_V_at)$(JDK)/bin/jar --create --file $@ -C $@.classes . \
	    $(foreach resource,$(filter-out %.java,$^),-C $(dir $(resource)) $(notdir $(resource)))
	$(AM_V_at)rm -rf $@.classes

workloads/%.ini: $(srcdir)/workloads/%/workload.ini
	$(AM_V_GEN)$(MKDIR_P) workloads && cp -f $< $@
