<?xml version="1.0" encoding="UTF-8"?>
<books>
  <book year="1960" pages="212" shelf="lists"><title>Marking &amp; Sweeping</title></book>
  <book year="1984" pages="97" shelf="ages"><title>Most Things Die Young</title></book>
  <book year="1970" pages="2" shelf="lists"><title>Two Fingers, No Stack</title></book>
  <book year="2008" pages="340" shelf="ages"><title>Régions à balayer</title></book>
</books>
