package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// readObjects adds all that a person sees on a sheet besides the values of its cells.
func (b *workbook) readObjects(sheet *part, root *node) {
	for _, columns := range root.child("cols").all("col") {
		if columns.is("hidden") || columns.attribute("width") == "0" {
			b.hideColumns(columns.number("min"), columns.number("max"))
		}
	}
	for hyperlink := range root.child("hyperlinks").each("hyperlink") {
		row, column := cellPlace(hyperlink.attribute("ref"))
		b.addObject(row, column, tagged("link", sheet.address(hyperlink.reference("id"))))
	}
	for _, margin := range root.child("headerFooter").orEmpty().children {
		kind := "page footer"
		if strings.HasSuffix(margin.name, "Header") {
			kind = "page header"
		}
		b.addObject(0, 0, tagged(kind, marginText(margin.text())))
	}
	for _, embedded := range root.child("oleObjects").all("oleObject") {
		row, column := anchorPlace(embedded.first("from"))
		b.addObject(row, column, tagged("embedded file", sheet.pastedName(embedded.reference("id"))))
	}
	for _, line := range b.coloured.lines() {
		b.addObject(0, 0, line)
	}
	b.readConditionalStrikes(root)
	b.readComments(sheet)
	for _, shapes := range sheet.allLinked("drawing") {
		b.readShapes(shapes)
	}
	for _, controls := range sheet.allLinked("vmlDrawing") {
		b.readControls(controls)
	}
}

// marginCodes match the codes for fonts, page numbers and alignment in a header or a footer.
var marginCodes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&("[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|[A-Z&])`)
})

// marginText is "" for a header or footer with no words of its own, such as "Page 1".
func marginText(code string) string {
	text := marginCodes().ReplaceAllStringFunc(code, func(code string) string {
		if code == "&&" {
			return "&"
		}
		return " "
	})
	text = strings.Join(strings.Fields(text), " ")
	if slices.Contains([]string{"", "Page", "ページ", "Page of"}, strings.Trim(text, " /-")) {
		return ""
	}
	return text
}

// readConditionalStrikes names the rules that strike cells out, as lists do with finished rows. They are not worked out.
func (b *workbook) readConditionalStrikes(root *node) {
	for rules := range root.each("conditionalFormatting") {
		for rule := range rules.each("cfRule") {
			if rule.attribute("dxfId") == "" || !itemAt(b.conditionalStrikes, rule.number("dxfId")) {
				continue
			}
			condition := strings.TrimSpace(rule.attribute("operator") + " " + rule.child("formula").text())
			b.addObject(0, 0, tagged("struck out in "+rules.attribute("sqref")+" where", cmp.Or(condition, rule.attribute("type"))))
		}
	}
}

func (b *workbook) readComments(sheet *part) {
	// Excel repeats each thread as a note, for older versions of itself.
	hasThread := map[string]bool{}
	for post := range sheet.linked("threadedComment").tree().each("threadedComment") {
		hasThread[post.attribute("ref")] = true
		row, column := cellPlace(post.attribute("ref"))
		b.addObject(row, column, tagged(by("comment", b.people[post.attribute("personId")]), post.child("text").text()))
	}
	notes := sheet.linked("comments").tree()
	authors := notes.child("authors").all("author")
	for note := range notes.child("commentList").each("comment") {
		if hasThread[note.attribute("ref")] {
			continue
		}
		row, column := cellPlace(note.attribute("ref"))
		text := cellStyle{}.textCell(textRuns(note.child("text"))...).Text
		author := itemAt(authors, note.number("authorId")).text()
		text = strings.TrimSpace(strings.TrimPrefix(text, author+":"))
		b.addObject(row, column, tagged(by("note", author), text))
	}
}

func anchorPlace(corner *node) (row, column int) {
	if corner == nil {
		return 0, 0
	}
	return wholeNumber(corner.child("row").text()) + 1, wholeNumber(corner.child("col").text()) + 1
}

func (b *workbook) readShapes(shapes *part) {
	root := shapes.tree()
	drawn := newDrawing(shapes, root)
	for _, anchor := range root.all("twoCellAnchor", "oneCellAnchor", "absoluteAnchor") {
		row, column := anchorPlace(anchor.child("from"))
		for _, shape := range anchor.all("sp", "pic", "cxnSp", "graphicFrame") {
			// This marks the copy of a control, which readControls gives with its state.
			if shape.first("compatExt") != nil {
				continue
			}
			text := strings.Join(drawn.lines(&node{children: []*node{shape}}), "\n")
			if shape.name == "sp" {
				text = describeShape(shape, text)
			}
			b.addObject(row, column, text)
		}
	}
}

// describeShape names the outlines that mean something: a diamond asks, and an empty ring picks a choice.
func describeShape(shape *node, text string) string {
	outline := shape.child("spPr", "prstGeom").attribute("prst")
	switch {
	case outline == "diamond" || outline == "flowChartDecision":
		return tagged("decision", text)
	case text == "" && (outline == "ellipse" || strings.HasSuffix(outline, "Arrow")):
		return "[" + outline + "]"
	}
	return tagged("shape", text)
}

// readControls gives check boxes, buttons and old text boxes, which are kept in an older format.
func (b *workbook) readControls(controls *part) {
	for _, shape := range controls.tree().all("shape") {
		data := shape.child("ClientData")
		// The anchor lists the left column, an offset, the top row, and so on.
		anchor := strings.Split(data.child("Anchor").text(), ",")
		row, column := wholeNumber(itemAt(anchor, 2))+1, wholeNumber(anchor[0])+1
		text := strings.Join(strings.Fields(shape.child("textbox").allText()), " ")
		switch data.attribute("ObjectType") {
		case "Note":
		case "Checkbox", "Radio":
			b.addObject(row, column, checkBox(wholeNumber(data.child("Checked").text()) == 1)+" "+text)
		default:
			b.addObject(row, column, tagged("shape", text))
		}
	}
}
