<?xml version="1.0" encoding="UTF-8"?>
<!-- A catalogue as a page: books grouped by shelf, sorted, totalled and cross-referenced.
     Every sort is numeric, because the order of text depends on the locale. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:key name="by-id" match="book" use="@id"/>
  <xsl:key name="by-shelf" match="book" use="@shelf"/>

  <xsl:template match="/catalogue">
    <article>
      <h1><xsl:value-of select="@name"/></h1>
      <xsl:for-each select="book[generate-id() = generate-id(key('by-shelf', @shelf)[1])]">
        <xsl:sort select="@shelf" data-type="number"/>
        <xsl:variable name="shelf" select="key('by-shelf', @shelf)"/>
        <section id="shelf-{@shelf}" books="{count($shelf)}" value="{sum($shelf/price)}">
          <xsl:apply-templates select="$shelf">
            <xsl:sort select="@year" data-type="number" order="descending"/>
          </xsl:apply-templates>
        </section>
      </xsl:for-each>
    </article>
  </xsl:template>

  <xsl:template match="book">
    <div id="{@id}">
      <xsl:if test="price &lt; 20">
        <xsl:attribute name="class">bargain</xsl:attribute>
      </xsl:if>
      <h2><xsl:value-of select="concat(position(), '. ', translate(title, 'aeiou', 'AEIOU'), ' (', @year, ')')"/></h2>
      <ul><xsl:apply-templates select="author"/></ul>
      <p><xsl:apply-templates select="review/node()"/></p>
    </div>
  </xsl:template>

  <xsl:template match="author">
    <li><xsl:value-of select="concat(substring-after(., ' '), ', ', substring(., 1, 1), '.')"/></li>
  </xsl:template>

  <xsl:template match="em">
    <xsl:copy-of select="."/>
  </xsl:template>

  <xsl:template match="cite">
    <a href="#{@book}"><xsl:value-of select="key('by-id', @book)/title"/></a>
  </xsl:template>
</xsl:stylesheet>
