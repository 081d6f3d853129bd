<shelves primes="{count((2 to 3000)[let $n := . return every $d in 2 to $n - 1 satisfies $n mod $d != 0])}">{
  for $book in //book
  group by $shelf := $book/@shelf
  order by $shelf
  return <shelf name="{$shelf}" mean="{avg($book/@pages)}">{
    string-join($book/title ! replace(upper-case(.), '[AEIOU]', '_'), '; ')
  }</shelf>
}</shelves>
