# Views of a whole trace.
def records($type): [.[] | select(.type == $type)];
def header: .[0];
def totals: .[-1] | select(.type == "end");
def pauses: records("pause");
def collections: [pauses[].collections[]];
def full_cycles: [records("phase")[] | select(.cause)];
def sum(f): map(f) | add // 0;
def finish: .start_ns + .duration_ns;
def within($outer): .start_ns >= $outer.start_ns and finish <= ($outer | finish);
def near($other; $slack): (. - $other | fabs) <= $slack;
def shares($name): .mutator[$name] + .pause[$name] + .concurrent[$name] + .compiler[$name];
