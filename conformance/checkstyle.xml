<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileLength"><property name="max" value="500"/></module>
  <module name="LineLength"><property name="max" value="120"/></module>
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="RedundantModifier"/>
    <module name="MethodLength"><property name="max" value="70"/></module>
    <module name="NeedBraces"/>
    <module name="LeftCurly"/>
    <module name="WhitespaceAfter"/>
    <module name="OneStatementPerLine"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="UnusedLocalVariable"/>
    <module name="ConstantName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="OuterTypeFilename"/>
  </module>
</module>
