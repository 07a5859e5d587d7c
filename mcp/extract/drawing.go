package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file reads the shapes, pictures, charts and diagrams that Word, Excel and PowerPoint have in common.

// drawing is a set of shapes that connectors can join: a slide, or all that lies on a sheet.
type drawing struct {
	*part
	// names has the words that stand for each shape in a connector's line, by the shape's id.
	names map[string]string
}

func newDrawing(owner *part, root *node) drawing {
	const longestName = 40
	found := drawing{part: owner, names: map[string]string{}}
	for _, shape := range root.all("sp", "pic", "graphicFrame") {
		properties := shape.first("cNvPr")
		words := strings.Join(strings.Fields(strings.Join(owner.paragraphs(shape.child("txBody")), " ")), " ")
		found.names[properties.attribute("id")] = fmt.Sprintf("%.*s", longestName, cmp.Or(words, properties.attribute("name")))
	}
	return found
}

// lines describes the shapes under an element, in the order in which they are stored.
func (d drawing) lines(parent *node) []string {
	var lines []string
	for _, shape := range parent.all("sp", "pic", "cxnSp", "graphicFrame") {
		var described []string
		switch shape.name {
		case "sp":
			described = appendFilled(d.paragraphs(shape.child("txBody")), d.picture(shape.child("spPr")))
		case "pic":
			described = appendFilled(nil, d.picture(shape))
		case "cxnSp":
			described = appendFilled(d.paragraphs(shape.child("txBody")), d.connector(shape))
		case "graphicFrame":
			described = d.graphic(shape.first("graphicData"))
		}
		if shape.first("cNvPr").is("hidden") {
			described = appendFilled(nil, tagged("hidden", oneLine(strings.Join(described, "\n"))))
		}
		lines = append(lines, described...)
	}
	return lines
}

// connector says what a line joins, which is the meaning of a flowchart.
func (d drawing) connector(shape *node) string {
	hasHead := func(end string) bool {
		kind := shape.child("spPr", "ln", end).attribute("type")
		return kind != "" && kind != "none"
	}
	from := d.names[shape.first("stCxn").attribute("id")]
	to := d.names[shape.first("endCxn").attribute("id")]
	pointsBack, pointsOn := hasHead("headEnd"), hasHead("tailEnd")
	if from == "" && to == "" {
		if pointsBack || pointsOn {
			return "[arrow, attached to no shape]"
		}
		return ""
	}
	from, to = cmp.Or(from, "(loose end)"), cmp.Or(to, "(loose end)")
	switch {
	case pointsBack && pointsOn:
		return tagged("arrow", from+" ↔ "+to)
	case pointsBack:
		return tagged("arrow", to+" → "+from)
	case pointsOn:
		return tagged("arrow", from+" → "+to)
	}
	return tagged("line", from+" — "+to)
}

// paragraphs returns the text of a shape or a table's cell.
func (p *part) paragraphs(body *node) []string {
	var lines []string
	// counts has the last number of a numbered list at each level.
	counts := map[int]int{}
	for paragraph := range body.each("p") {
		text := p.runs(paragraph)
		if strings.TrimSpace(text) == "" {
			continue
		}
		properties := paragraph.child("pPr")
		level := min(max(properties.number("lvl"), 0), maxListLevel)
		if numbering := properties.child("buAutoNum"); numbering != nil {
			counts[level] = max(counts[level]+1, numbering.number("startAt"))
			text = fmt.Sprintf("%d. %s", counts[level], text)
		} else {
			counts[level] = 0
		}
		counts[level+1] = 0
		lines = append(lines, strings.Repeat("  ", level)+text)
	}
	return lines
}

func (p *part) runs(paragraph *node) string {
	var text markedText
	for _, run := range paragraph.all("r", "fld", "br", "oMath") {
		switch run.name {
		case "br":
			text.add("\n", look{})
		case "oMath":
			text.add(formula(run), look{})
		default:
			properties := run.child("rPr")
			strike := properties.attribute("strike")
			words := run.child("t").text()
			text.add(words, look{struck: strike != "" && strike != "noStrike", raised: properties.number("baseline") > 0})
			text.add(linkAfter(words, p.address(properties.child("hlinkClick").reference("id"))), look{})
		}
	}
	return text.String()
}

// linkAfter returns what follows a link's words: its address, unless the words are that already.
func linkAfter(words, address string) string {
	if address == "" || strings.Contains(words, strings.TrimSuffix(strings.TrimPrefix(address, "mailto:"), "/")) {
		return ""
	}
	return " <" + address + ">"
}

// picture names the picture under an element, with its description if it has one.
func (p *part) picture(holder *node) string {
	stored := holder.first("blip")
	if stored == nil {
		return ""
	}
	name := cmp.Or(p.pastedName(stored.reference("embed")), p.pastedName(stored.reference("link")), "missing")
	if description := oneLine(holder.first("cNvPr").attribute("descr")); description != "" {
		name += " (" + description + ")"
	}
	return tagged("picture", name)
}

// graphic describes a table, chart, diagram or embedded file.
func (p *part) graphic(data *node) []string {
	switch {
	case data.child("tbl") != nil:
		return p.table(data.child("tbl"))
	case data.child("chart") != nil:
		return []string{p.follow(data.child("chart").reference("id")).chart()}
	case data.child("relIds") != nil:
		return []string{p.follow(data.child("relIds").reference("dm")).diagram()}
	case data.first("oleObj") != nil:
		return appendFilled(nil, tagged("embedded file", p.pastedName(data.first("oleObj").reference("id"))))
	}
	return []string{"[an object that is not read]"}
}

func (p *part) table(table *node) []string {
	var rows []string
	for row := range table.each("tr") {
		var cells []string
		for cell := range row.each("tc") {
			cells = append(cells, strings.Join(p.paragraphs(cell.child("txBody")), "\n"))
		}
		rows = append(rows, tableRow(cells))
	}
	return rows
}

// chart gives a chart's titles and the figures that were saved with it.
func (p *part) chart() string {
	root := p.tree()
	var facts []string
	for _, title := range root.all("title") {
		facts = appendFilled(facts, strings.Join(p.paragraphs(title.first("rich")), " "), title.first("v").text())
	}
	for _, series := range root.all("ser") {
		labels := map[string]string{}
		for _, point := range slices.Backward(cmp.Or(series.child("cat"), series.child("xVal")).all("pt")) {
			labels[point.attribute("idx")] = point.child("v").text()
		}
		var points []string
		for _, point := range cmp.Or(series.child("val"), series.child("yVal")).all("pt") {
			points = append(points, strings.TrimPrefix(labels[point.attribute("idx")]+"="+point.child("v").text(), "="))
		}
		name := cmp.Or(series.child("tx").first("v").text(), "series")
		facts = append(facts, name+": "+cmp.Or(strings.Join(points, ", "), series.child("val").first("f").text()))
	}
	return tagged("chart", cmp.Or(oneLine(strings.Join(facts, "; ")), "its figures are not read"))
}

// diagram gives the words of a SmartArt diagram.
func (p *part) diagram() string {
	var words []string
	for point := range p.tree().child("ptLst").each("pt") {
		words = appendFilled(words, strings.Join(p.paragraphs(point.child("t")), " "))
	}
	return tagged("diagram", cmp.Or(oneLine(strings.Join(words, " / ")), "no text"))
}

// formula writes an equation on one line. Without the signs, ½ would read as 12.
func formula(element *node) string {
	if element == nil {
		return ""
	}
	if element.name == "t" {
		return element.text()
	}
	var inner strings.Builder
	for _, child := range element.children {
		inner.WriteString(formula(child))
	}
	text := inner.String()
	switch {
	case element.name == "nary":
		return cmp.Or(element.child("naryPr", "chr").attribute("val"), "∫") + text
	case text == "":
		return ""
	case element.name == "num", element.name == "d":
		return "(" + text + ")"
	case element.name == "den":
		return "/(" + text + ")"
	case element.name == "sup":
		return "^(" + text + ")"
	case element.name == "sub":
		return "_(" + text + ")"
	case element.name == "rad":
		return "√(" + text + ")"
	}
	return text
}
