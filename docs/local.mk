# The manual and the study are installed in the same arrangement, so that their links hold.
manual_files = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,$(1))))

dist_man_MANS = docs/man/midden.1 docs/man/midden-conform.1 docs/man/midden-lab.1
nobase_dist_doc_DATA = README.md CHANGELOG.md LICENSE \
    $(call manual_files,docs/*.md docs/collectors/*.md results/*.* results/figures/* results/tables/*)
