import decimal, difflib, json, os, re, threading
from java.util import TreeMap

words = re.findall(r'\w+', open(os.path.join(os.path.dirname(__file__), 'books.xsl')).read())
counts, lock = TreeMap(), threading.Lock()


def count(part):
    for word in part:
        with lock:
            counts[word] = counts.getOrDefault(word, 0) + 1


threads = [threading.Thread(target=count, args=(words[i::3],)) for i in range(3)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print json.dumps(dict(counts), sort_keys=True)
print difflib.SequenceMatcher(None, words, words[::-1]).ratio()
print decimal.Decimal(2).sqrt(), 3 ** 200
