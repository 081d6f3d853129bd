"""A web server's log, by visitor. Python 2.7. No result depends on the order of a dictionary."""
import collections
import difflib
import json
import re

LINE = re.compile(r'(\w+) \[(\d+)\] GET (\S+) (\d+) (\d+)$')


class Hit(object):
    def __init__(self, time, path, status, size):
        self.time = int(time)
        self.steps = path.split('/')[1:]
        self.status = int(status)
        self.size = int(size)


class Log(object):
    def __init__(self):
        self.hits = collections.defaultdict(list)

    def add(self, line):
        fields = LINE.match(line).groups()
        self.hits[fields[0]].append(Hit(*fields[1:]))

    def summary(self, visitor):
        hits = self.hits[visitor]
        return {
            'visitor': visitor,
            'bytes': sum(hit.size for hit in hits),
            'statuses': collections.Counter(str(hit.status) for hit in hits),
            'largest': ['/'.join(hit.steps) for hit in sorted(hits, key=lambda hit: (-hit.size, hit.time))[:5]],
        }

    def report(self, visitor, other):
        """How two visitors differ, as a patch from one's JSON summary to the other's."""
        summaries = [self.summary(visitor), self.summary(other)]
        texts = [json.dumps(summary, indent=1, sort_keys=True) for summary in summaries]
        if [json.loads(text) for text in texts] != summaries:
            raise ValueError('JSON changed a summary')
        return '\n'.join(difflib.unified_diff(*[text.splitlines() for text in texts], lineterm=''))
