import groovy.json.JsonOutput
import groovy.transform.Canonical
import groovy.xml.MarkupBuilder

@Canonical class Word { String text; int length }

String.metaClass.mirrored = { -> delegate + delegate.reverse() }
def words = 'the quick brown fox jumps over the lazy dog'.split().collect { new Word(it.mirrored(), it.size()) }
println JsonOutput.toJson(words.groupBy { it.length }.sort().collectEntries { length, all -> [length, all*.text] })
new MarkupBuilder(new PrintWriter(System.out)).words { words.unique().each { word(size: it.length, it.text) } }

def fibonacci
fibonacci = { n -> n < 2 ? 1G : fibonacci(n - 1) + fibonacci(n - 2) }.memoize()
println fibonacci(40)
println((1..20).collect { new GroovyShell().evaluate("$it ** 3") })
