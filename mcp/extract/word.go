package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// wordFile is what all parts of a .docx share.
type wordFile struct {
	styles   wordStyles
	lists    wordLists
	comments map[string]string
	// notes has the marks of the footnotes and endnotes that the text has referred to, by kind and id.
	notes map[string]string
}

// wordPart is a part with paragraphs in it: the body, a header, the footnotes or the comments.
type wordPart struct {
	*part
	*wordFile
	// fields are the fields that have begun and not ended. One may span paragraphs.
	fields []*wordField
}

func (f *officeFile) readWord(main *part) error {
	file := &wordFile{
		styles:   newWordStyles(main.linked("styles").tree()),
		lists:    newWordLists(main.linked("numbering").tree()),
		comments: map[string]string{},
		notes:    map[string]string{},
	}
	file.readComments(main.linked("comments"))
	lines := file.margins(main)

	body := &wordPart{part: main, wordFile: file}
	_, err := main.parse(func(parent, element *node) (bool, error) {
		if parent.name != "body" {
			return false, nil
		}
		lines = append(lines, body.block(element)...)
		return true, nil
	})
	if err != nil {
		return err
	}
	lines = append(lines, file.noteLines(main, "footnote")...)
	lines = append(lines, file.noteLines(main, "endnote")...)
	f.addLines(Lines, "", lines)
	f.noteUnnamed()
	return nil
}

func (w *wordFile) textOf(owner *part, element *node) string {
	inner := &wordPart{part: owner, wordFile: w}
	return oneLine(strings.Join(inner.blocks(element), "\n"))
}

func (w *wordFile) readComments(comments *part) {
	for comment := range comments.tree().each("comment") {
		w.comments[comment.attribute("id")] = tagged(by("comment", comment.attribute("author")), w.textOf(comments, comment))
	}
}

// margins gives each different header and footer once.
func (w *wordFile) margins(main *part) []string {
	var lines []string
	for _, kind := range []string{"header", "footer"} {
		for _, margin := range main.allLinked(kind) {
			if line := tagged(kind, w.textOf(margin, margin.tree())); !slices.Contains(lines, line) {
				lines = appendFilled(lines, line)
			}
		}
	}
	return lines
}

// noteMark numbers a footnote or an endnote, in the order in which the text refers to them.
func (w *wordFile) noteMark(kind, id string) string {
	if w.notes[kind+id] == "" {
		w.notes[kind+id] = fmt.Sprintf("[^%d]", len(w.notes)+1)
	}
	return w.notes[kind+id]
}

func (w *wordFile) noteLines(main *part, kind string) []string {
	var lines []string
	notes := main.linked(kind + "s")
	for note := range notes.tree().each(kind) {
		if text := w.textOf(notes, note); text != "" {
			lines = append(lines, w.noteMark(kind, note.attribute("id"))+": "+text)
		}
	}
	return lines
}

func (w *wordPart) blocks(parent *node) []string {
	var lines []string
	for _, element := range parent.orEmpty().children {
		lines = append(lines, w.block(element)...)
	}
	return lines
}

func (w *wordPart) block(element *node) []string {
	switch element.name {
	case "p":
		return appendFilled(nil, w.paragraph(element))
	case "tbl":
		return w.table(element)
	case "altChunk":
		return []string{tagged("embedded file", cmp.Or(w.pastedName(element.reference("id")), "not read"))}
	}
	return w.blocks(element)
}

func (w *wordPart) table(table *node) []string {
	const maxColumns = 64
	blanks := func(count int) []string { return make([]string, min(max(count, 0), maxColumns)) }
	var rows []string
	for _, row := range table.all("tr") {
		cells := blanks(row.child("trPr", "gridBefore").number("val"))
		for _, cell := range row.all("tc") {
			cells = append(cells, strings.Join(w.blocks(cell), "\n"))
			// A cell that spans columns is followed by empty ones, so that the rest stay under their headings.
			cells = append(cells, blanks(cell.child("tcPr", "gridSpan").number("val")-1)...)
		}
		line := tableRow(cells)
		for _, change := range []string{"ins", "del"} {
			if tracked := row.child("trPr", change); tracked != nil {
				line += " [" + by("row "+trackedChanges[change], tracked.attribute("author")) + "]"
			}
		}
		rows = append(rows, line)
	}
	// An empty line keeps two tables apart.
	return append(rows, "")
}

var trackedChanges = map[string]string{"ins": "inserted", "del": "deleted", "moveTo": "moved here", "moveFrom": "moved away"}

func (w *wordPart) paragraph(paragraph *node) string {
	properties := paragraph.child("pPr")
	style := properties.child("pStyle").attribute("val")
	text := w.inline(paragraph, style)

	var label string
	// A deleted paragraph has no number in the finished document.
	if properties.child("rPr", "del") == nil {
		list := w.styles.property(properties, style, "pPr", "numPr", "numId").attribute("val")
		level := w.styles.property(properties, style, "pPr", "numPr", "ilvl").number("val")
		label = w.lists.nextLabel(list, level)
	}
	if strings.TrimSpace(text) == "" {
		return ""
	}
	if level := w.styles.headingLevel(properties, style); level > 0 {
		return strings.Repeat("#", level) + " " + strings.TrimLeft(label, " ") + text
	}
	return label + text
}

// inline returns the text under a paragraph, or under a link or a tracked change inside one.
func (w *wordPart) inline(parent *node, style string) string {
	var text markedText
	w.addInline(&text, parent, style)
	return text.String()
}

func (w *wordPart) addInline(text *markedText, parent *node, style string) {
	for _, element := range parent.orEmpty().children {
		switch element.name {
		case "pPr", "sdtPr":
		case "r":
			w.addRun(text, element, element, style)
		case "ins", "del", "moveTo", "moveFrom":
			change := by(trackedChanges[element.name], element.attribute("author"))
			text.add(tagged(change, w.inline(element, style)), look{})
		case "hyperlink":
			words := w.inline(element, style)
			text.add(words+linkAfter(words, w.address(element.reference("id"))), look{})
		case "oMath":
			text.add(formula(element), look{})
		default:
			w.addInline(text, element, style)
		}
	}
}

// addRun adds what is under parent, which is the run itself or a wrapper inside it.
func (w *wordPart) addRun(text *markedText, run, parent *node, paragraphStyle string) {
	style := w.styles.look(run.child("rPr"), paragraphStyle)
	for _, element := range parent.children {
		switch element.name {
		case "t", "delText":
			text.add(element.text(), style)
		case "tab", "ptab":
			text.add("\t", style)
		case "br", "cr":
			text.add("\n", style)
		case "noBreakHyphen":
			text.add("-", style)
		case "sym":
			text.add(symbol(element), style)
		case "ruby":
			// The reading aid beside the word is left out.
			w.addInline(text, element.child("rubyBase"), paragraphStyle)
		case "footnoteReference", "endnoteReference":
			text.add(w.noteMark(strings.TrimSuffix(element.name, "Reference"), element.attribute("id")), look{})
		case "commentReference":
			text.add(w.comments[element.attribute("id")], look{})
		case "fldChar", "instrText", "delInstrText":
			text.add(w.field(element), style)
		case "drawing", "pict", "object":
			text.add(strings.Join(w.drawn(element), " "), look{})
		case "AlternateContent":
			w.addRun(text, run, element, paragraphStyle)
		}
	}
}

// drawn describes the text boxes, pictures and other objects under an element.
func (w *wordPart) drawn(parent *node) []string {
	var found []string
	for _, element := range parent.all("txbxContent", "pic", "imagedata", "textpath", "OLEObject", "chart", "relIds") {
		switch element.name {
		case "txbxContent":
			found = appendFilled(found, tagged("text box", w.textOf(w.part, element)))
		case "pic":
			found = appendFilled(found, w.picture(element))
		case "imagedata":
			found = appendFilled(found, tagged("picture", w.pastedName(element.reference("id"))))
		case "textpath":
			found = appendFilled(found, tagged("text box", element.attribute("string")))
		case "OLEObject":
			found = appendFilled(found, tagged("embedded file", w.pastedName(element.reference("id"))))
		default:
			found = append(found, w.graphic(&node{children: []*node{element}})...)
		}
	}
	return found
}

// wingdings has the marks that people tick boxes and point with.
var wingdings = map[int64]string{
	0x6F: "☐", 0xA8: "☐", 0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xFC: "✓", 0xFB: "✗", 0xE0: "→", 0xE8: "→", 0xDF: "←", 0xE7: "←",
}

// symbol returns a character that was picked from a font by its number.
func symbol(element *node) string {
	const symbolArea = 0xF000
	code, _ := strconv.ParseInt(element.attribute("char"), 16, 32)
	font := element.attribute("font")
	if mark := wingdings[code&^symbolArea]; font == "Wingdings" && mark != "" {
		return mark
	}
	if code > 0xFF && code&^0xFF != symbolArea {
		return string(rune(code))
	}
	return tagged("symbol", fmt.Sprintf("%s %X", font, code&0xFF))
}

// wordField is a field, such as a link or a page number. Its instruction is not shown, and its result is ordinary text.
type wordField struct{ instruction strings.Builder }

// field takes in one step of a field, and returns what that adds to the text.
func (w *wordPart) field(element *node) string {
	step := element.attribute("fldCharType")
	if step == "begin" {
		w.fields = append(w.fields, &wordField{})
		return formValue(element.child("ffData"))
	}
	if len(w.fields) == 0 {
		return ""
	}
	current := w.fields[len(w.fields)-1]
	current.instruction.WriteString(element.text())
	if step != "end" {
		return ""
	}
	w.fields = w.fields[:len(w.fields)-1]
	kind, arguments, _ := strings.Cut(strings.TrimSpace(current.instruction.String()), " ")
	switch strings.ToUpper(kind) {
	case "HYPERLINK":
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(arguments), `"`); ok {
			address, _, _ := strings.Cut(quoted, `"`)
			return linkAfter("", address)
		}
	case "EQ":
		// Older furigana and circled letters keep their word only here: EQ \o\ad(\s\up 9(かんじ),漢字).
		word := arguments[strings.LastIndexAny(arguments, ",;")+1:]
		if strings.Contains(arguments, `\o`) {
			return strings.TrimSuffix(strings.TrimSpace(word), ")")
		}
		return tagged("equation", arguments)
	}
	return ""
}

// formValue returns the state of an old-style check box or drop-down list, which has no text of its own.
func formValue(form *node) string {
	if box := form.child("checkBox"); box != nil {
		return checkBox(cmp.Or(box.child("checked"), box.child("default")).isOn())
	}
	choices := form.child("ddList").all("listEntry")
	chosen := form.child("ddList", "result").number("val")
	return itemAt(choices, chosen).attribute("val")
}

func checkBox(isChecked bool) string {
	if isChecked {
		return "☑"
	}
	return "☐"
}
