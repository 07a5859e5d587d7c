package sheet

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"backlog-mcp/internal/slice"
)

const (
	// sampleRows are held back to choose the widths, which a worksheet states before its rows.
	sampleRows = 500
	// maxLinks and longestCell are Excel's limits. It counts a text in UTF-16.
	maxLinks    = 65_530
	longestCell = 32_767
	cutMark     = "… [cut: too long for a cell]"
)

// workbookWriter writes the XML itself. Excelize's stream would leave the rows in the
// system's temporary folder, and it looks through every link to add the next one.
type workbookWriter struct {
	archive *zip.Writer
	// part buffers the archive's current file. It keeps its first error until it is flushed.
	part *bufio.Writer
	err  error

	title   string
	headers []string
	sample  [][]Value
	// columns is nil until the sample has been written.
	columns []columnLook
	lastRow int

	links              []cellLink
	unlinked, cutCells int
	record             *recordWriter
}

type cellLink struct{ cell, address string }

func newWorkbookWriter(out io.Writer, title string, headers []string) *workbookWriter {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(out, flate.BestSpeed)
	})
	return &workbookWriter{
		archive: archive, part: bufio.NewWriterSize(io.Discard, 64<<10),
		title: title, headers: headers, record: newRecordWriter(headers),
	}
}

func (w *workbookWriter) Add(row []Value) error {
	row = slice.Map(row, w.fitToCell)
	w.record.add(row)
	if w.columns != nil {
		w.writeRow(row)
		return w.err
	}
	w.sample = append(w.sample, row)
	if len(w.sample) == sampleRows {
		w.startTable()
	}
	return w.err
}

func (w *workbookWriter) fitToCell(value Value) Value {
	if IsTooLong(value.text) {
		units := utf16.Encode([]rune(value.text))
		kept := string(utf16.Decode(units[:longestCell-len(cutMark)]))
		value.text = strings.TrimSuffix(kept, "\uFFFD") + cutMark
		w.cutCells++
	}
	return value
}

// IsTooLong reports whether a workbook holds only the start of a text.
func IsTooLong(text string) bool {
	return len(text) > longestCell && len(utf16.Encode([]rune(text))) > longestCell
}

func (w *workbookWriter) Finish(origin Origin) ([]string, error) {
	if w.columns == nil {
		w.startTable()
	}
	w.endTable()
	w.writeLinkTargets()
	w.writeRecord(origin)
	w.startPart("xl/workbook.xml")
	w.write(fmt.Sprintf(workbookXML, escape(w.title), recordSheetName, ColumnName(len(w.headers)), w.lastRow))
	w.flush()
	if w.err != nil {
		return nil, w.err
	}

	var notes []string
	if w.cutCells > 0 {
		notes = append(notes, fmt.Sprintf("%d texts are cut at the %d characters that a cell holds. A .csv has them whole.",
			w.cutCells, longestCell))
	}
	if w.unlinked > 0 {
		notes = append(notes, fmt.Sprintf("Only the first %d keys are links, which is Excel's limit.", maxLinks))
	}
	return notes, w.archive.Close()
}

func (w *workbookWriter) startTable() {
	for _, fixed := range fixedParts {
		w.startPart(fixed.name)
		w.write(fixed.xml)
	}
	w.columns = chooseLooks(w.headers, w.sample)
	w.startPart("xl/worksheets/sheet1.xml")
	w.write(tableStartXML, "<cols>")
	for i, column := range w.columns {
		w.write(fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" style="%d" customWidth="1"/>`, i+1, column.width, column.style))
	}
	w.write(`</cols><sheetData><row r="1">`)
	for i, header := range w.headers {
		w.writeText(ColumnName(i+1)+"1", headerStyle, header)
	}
	w.write("</row>")
	w.lastRow = 1
	for _, row := range w.sample {
		w.writeRow(row)
	}
	w.sample = nil
}

func (w *workbookWriter) writeRow(row []Value) {
	w.lastRow++
	number := strconv.Itoa(w.lastRow)
	w.write(`<row r="`, number, `"`)
	// LibreOffice does not fit rows to their texts on opening, so each states its height.
	lines := linesIn(row, w.columns)
	w.write(` ht="`, strconv.Itoa(min(lines, tallestRow)*lineHeight), `"`)
	if lines > tallestRow {
		w.write(` customHeight="1"`)
	}
	w.write(">")
	for i, value := range row {
		if value.text != "" {
			w.writeCell(ColumnName(i+1)+number, value)
		}
	}
	w.write("</row>")
}

func (w *workbookWriter) writeCell(cell string, value Value) {
	switch {
	case value.kind != textValue:
		number := strconv.FormatFloat(value.number, 'f', -1, 64)
		w.write(`<c r="`, cell, `" s="`, strconv.Itoa(styleOf[value.kind]), `"><v>`, number, "</v></c>")
	case value.link == "":
		w.writeText(cell, textStyle, value.text)
	case len(w.links) < maxLinks:
		w.links = append(w.links, cellLink{cell, value.link})
		w.writeText(cell, linkStyle, value.text)
	default:
		w.unlinked++
		w.writeText(cell, textStyle, value.text)
	}
}

func (w *workbookWriter) writeText(cell string, style int, text string) {
	w.write(`<c r="`, cell, `" s="`, strconv.Itoa(style), `" t="inlineStr"><is><t xml:space="preserve">`, escape(text), "</t></is></c>")
}

func (w *workbookWriter) endTable() {
	w.write(fmt.Sprintf(`</sheetData><autoFilter ref="A1:%s%d"/>`, ColumnName(len(w.headers)), w.lastRow))
	if len(w.links) > 0 {
		w.write("<hyperlinks>")
		for i, link := range w.links {
			w.write(`<hyperlink ref="`, link.cell, `" r:id="rId`, strconv.Itoa(i+1), `"/>`)
		}
		w.write("</hyperlinks>")
	}
	w.write(tableEndXML)
}

func (w *workbookWriter) writeLinkTargets() {
	w.startPart("xl/worksheets/_rels/sheet1.xml.rels")
	w.write(relationshipsStart)
	for i, link := range w.links {
		w.write(`<Relationship Id="rId`, strconv.Itoa(i+1), `" Type="`, officeRelationships, `/hyperlink" Target="`,
			escape(link.address), `" TargetMode="External"/>`)
	}
	w.write("</Relationships>")
}

func (w *workbookWriter) writeRecord(origin Origin) {
	w.startPart("xl/worksheets/sheet2.xml")
	w.write(`<worksheet xmlns="`, spreadsheetNamespace, `"><sheetData>`)
	number := 0
	for row := range w.record.rows(origin) {
		number++
		w.write(`<row r="`, strconv.Itoa(number), `">`)
		for i, text := range row {
			w.writeText(cellName(number, i+1), plainStyle, text)
		}
		w.write("</row>")
	}
	w.write("</sheetData></worksheet>")
}

func (w *workbookWriter) startPart(name string) {
	w.flush()
	if w.err != nil {
		return
	}
	var file io.Writer
	if file, w.err = w.archive.Create(name); w.err == nil {
		w.part.Reset(file)
		w.write(xmlDeclaration)
	}
}

func (w *workbookWriter) write(texts ...string) {
	for _, text := range texts {
		if w.err == nil {
			_, w.err = w.part.WriteString(text)
		}
	}
}

func (w *workbookWriter) flush() {
	if w.err == nil {
		w.err = w.part.Flush()
	}
}

// escape makes text fit for XML. A workbook spells what XML cannot hold as _x0007_,
// so an underscore that could start such a spelling is spelled that way too.
func escape(text string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	text = withLineFeeds(text)
	for i, r := range text {
		switch {
		case strings.ContainsRune(`<>&"`, r):
			escaped.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		case isUnprintable(r), startsEscape(text[i:]):
			fmt.Fprintf(&escaped, "_x%04X_", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func startsEscape(text string) bool {
	const hexDigits = "0123456789abcdefABCDEF"
	return len(text) >= len("_x0007_") && strings.HasPrefix(text, "_x") && strings.Trim(text[2:6], hexDigits) == ""
}

func isUnprintable(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// ColumnName returns the letters of a column that is counted from 1.
func ColumnName(number int) string {
	var letters []byte
	for ; number > 0; number = (number - 1) / 26 {
		letters = append(letters, byte('A'+(number-1)%26))
	}
	slices.Reverse(letters)
	return string(letters)
}

func cellName(row, column int) string { return ColumnName(column) + strconv.Itoa(row) }
