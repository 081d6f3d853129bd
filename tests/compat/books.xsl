<?xml version="1.0"?>
<!-- Makes XSL-FO: a table for each shelf. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns="http://www.w3.org/1999/XSL/Format">
  <xsl:key name="shelves" match="book" use="@shelf"/>
  <xsl:template match="/">
    <root>
      <layout-master-set>
        <simple-page-master master-name="page" page-width="12cm" page-height="6cm"><region-body/></simple-page-master>
      </layout-master-set>
      <page-sequence master-reference="page">
        <flow flow-name="xsl-region-body">
          <xsl:apply-templates select="//book[generate-id() = generate-id(key('shelves', @shelf))]"/>
        </flow>
      </page-sequence>
    </root>
  </xsl:template>
  <xsl:template match="book">
    <block font-size="18pt" break-before="page">
      <xsl:number format="I. "/>
      <xsl:value-of select="concat(@shelf, ', ', format-number(sum(key('shelves', @shelf)/@pages) div 7, '#.00'))"/>
    </block>
    <table table-layout="fixed" width="100%" border="1pt solid">
      <table-body>
        <xsl:for-each select="key('shelves', @shelf)">
          <xsl:sort select="@year" data-type="number" order="descending"/>
          <table-row>
            <table-cell><block text-align="justify"><xsl:value-of select="title"/></block></table-cell>
            <table-cell><block><xsl:value-of select="@year"/></block></table-cell>
          </table-row>
        </xsl:for-each>
      </table-body>
    </table>
  </xsl:template>
</xsl:stylesheet>
