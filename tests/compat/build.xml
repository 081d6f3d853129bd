<project name="compat" default="all">
  <target name="all">
    <copy todir="copies">
      <fileset dir="${inputs}" includes="*.sql *.js *.clj"/>
      <filterchain><tokenfilter><replaceregex pattern="[0-9]+" replace="N" flags="g"/></tokenfilter></filterchain>
    </copy>
    <parallel>
      <javac srcdir="${inputs}/../../workloads/hello" destdir="copies" includeantruntime="false"/>
      <xslt in="${inputs}/books.xml" style="${inputs}/books.xsl" out="books.fo"/>
    </parallel>
    <zip destfile="all.zip" basedir="copies"/>
    <unzip src="all.zip" dest="unpacked"/>
    <delete file="all.zip"/>
    <checksum algorithm="SHA-256"><fileset dir="unpacked"/></checksum>
    <exec executable="sort" input="${inputs}/orders.sql" output="sorted" failonerror="true"/>
  </target>
</project>
