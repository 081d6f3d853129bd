# shellcheck shell=bash disable=SC2154 # the helpers set these
# Questions about the file `trace`, in jq.

# ask QUERY [JQ_OPTION...]: the query's input is the whole trace, as an array.
ask() { jq --slurp -L "$tests/instruments" "${@:2}" "include \"trace\"; $1" trace; }
holds() { [[ $(ask "$@") == true ]] || fail "not so${subject:+ under $subject}: $1"; }

# traced STATUS ARGUMENT...: like `midden`, and writes that file.
traced() { midden "$1" -XX:GCTrace=trace "${@:2}"; }
