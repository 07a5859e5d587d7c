package sheet

// The parts of a workbook that are the same in every one.

const (
	xmlDeclaration       = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	spreadsheetNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	officeRelationships  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	spreadsheetType      = "application/vnd.openxmlformats-officedocument.spreadsheetml"
	relationshipsStart   = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	bothNamespaces       = `xmlns="` + spreadsheetNamespace + `" xmlns:r="` + officeRelationships + `"`
)

var fixedParts = []struct{ name, xml string }{
	{"[Content_Types].xml", contentTypesXML},
	{"_rels/.rels", packageRelationshipsXML},
	{"xl/_rels/workbook.xml.rels", workbookRelationshipsXML},
	{"xl/styles.xml", stylesXML},
}

const contentTypesXML = `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="` + spreadsheetType + `.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="` + spreadsheetType + `.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + spreadsheetType + `.worksheet+xml"/>
<Override PartName="/xl/worksheets/sheet2.xml" ContentType="` + spreadsheetType + `.worksheet+xml"/>
</Types>`

const packageRelationshipsXML = relationshipsStart + `
<Relationship Id="rId1" Type="` + officeRelationships + `/officeDocument" Target="xl/workbook.xml"/>
</Relationships>`

const workbookRelationshipsXML = relationshipsStart + `
<Relationship Id="rId1" Type="` + officeRelationships + `/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="` + officeRelationships + `/worksheet" Target="worksheets/sheet2.xml"/>
<Relationship Id="rId3" Type="` + officeRelationships + `/styles" Target="styles.xml"/>
</Relationships>`

// workbookXML takes the names of the two sheets, then the table's last column and last row.
const workbookXML = `<workbook ` + bothNamespaces + `>
<bookViews><workbookView/></bookViews>
<sheets><sheet name="%[1]s" sheetId="1" r:id="rId1"/><sheet name="%[2]s" sheetId="2" state="hidden" r:id="rId2"/></sheets>
<definedNames>
<definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'%[1]s'!$A$1:$%[3]s$%[4]d</definedName>
<definedName name="_xlnm.Print_Titles" localSheetId="0">'%[1]s'!$1:$1</definedName>
</definedNames>
</workbook>`

// The header stays in view, and the table prints one page wide.
const (
	tableStartXML = `<worksheet ` + bothNamespaces + `>
<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>
<sheetViews><sheetView tabSelected="1" workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>
</sheetView></sheetViews>`
	tableEndXML = `<pageSetup paperSize="9" orientation="landscape" fitToHeight="0"/></worksheet>`
)

// The styles, in the order of cellXfs below.
const (
	plainStyle = iota
	headerStyle
	textStyle
	linkStyle
	numberStyle
	dayStyle
	momentStyle
)

var styleOf = [...]int{textValue: textStyle, numberValue: numberStyle, dayValue: dayStyle, momentValue: momentStyle}

// Text has format 49, "@". With any other, editing a text that starts with = would make it a formula.
const stylesXML = `<styleSheet xmlns="` + spreadsheetNamespace + `">
<numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm"/>
</numFmts>
<fonts count="3">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
<font><u/><sz val="11"/><color rgb="FF0563C1"/><name val="Calibri"/></font>
</fonts>
<fills count="3">
<fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFE2EFE9"/></patternFill></fill>
</fills>
<borders count="2">
<border><left/><right/><top/><bottom/><diagonal/></border>
<border><left/><right/><top/><bottom style="thin"><color rgb="FF808080"/></bottom><diagonal/></border>
</borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="7">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="1" fillId="2" borderId="1" ` + applied + `<alignment vertical="top"/></xf>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" ` + applied + `<alignment vertical="top" wrapText="1"/></xf>
<xf numFmtId="49" fontId="2" fillId="0" borderId="0" ` + applied + `<alignment vertical="top"/></xf>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" ` + applied + `<alignment horizontal="right" vertical="top" indent="1"/></xf>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" ` + applied + `<alignment horizontal="left" vertical="top"/></xf>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" ` + applied + `<alignment horizontal="left" vertical="top"/></xf>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`

const applied = `xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">`
