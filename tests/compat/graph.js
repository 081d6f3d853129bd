function distances(edges, start) {
    var found = {}, queue = [start];
    found[start] = 0;
    while (queue.length) {
        var node = queue.shift();
        edges(node).filter(next => !(next in found)).forEach(next => {
            found[next] = found[node] + 1;
            queue.push(next);
        });
    }
    return found;
}

var all = distances(n => [(n * 2) % 2003, (n + 7) % 2003], 1), histogram = new java.util.TreeMap();
Object.keys(all).forEach(n => histogram.merge(all[n], 1, (a, b) => a + b));
print(histogram, JSON.stringify([Math.sqrt(2), (0.1 + 0.2).toFixed(20), 'a1b22'.replace(/\d+/g, n => n * 3)]));

var thread = new java.lang.Thread(new java.lang.Runnable({run: () => print(new Date(0).toISOString())}));
thread.start();
thread.join();
