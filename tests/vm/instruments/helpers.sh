# shellcheck shell=bash
# Sourced by the instruments' tests, which question the file `trace` with jq.
# shellcheck source=tests/vm/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/../helpers.sh"

"$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d classes "$tests"/instruments/*.java "$tests/tools/Tenure.java"
export CLASSPATH=$scratch/classes
# shellcheck source=tests/vm/instruments/questions.sh
source "$tests/instruments/questions.sh"
