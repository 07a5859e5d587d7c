package sheet

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/extract"
)

// The hidden last sheet of our workbooks has these rows:
//
//	recordMark  recordVersion
//	the space   its projects' ids
//	the headers
//	an issue's key   a digest of each cell in its row   (and so on for each issue)
//
// It keeps digests and not the cells, so that a text which the user deletes does not travel
// on with the file, and a replacement in all sheets does not rewrite what was exported.
const (
	recordSheetName = "backlog-mcp"
	recordMark      = "backlog-mcp export record"
	recordVersion   = "1"
	recordHeadRows  = 3
	digestBytes     = 6
)

// digest is the same for all that a spreadsheet may make of a text without anyone editing it.
func digest(content string) string {
	content = strings.Map(func(r rune) rune {
		if isUnprintable(r) {
			return -1
		}
		return r
	}, withLineFeeds(content))
	sum := sha256.Sum256([]byte(strings.TrimFunc(composed(content), unicode.IsSpace)))
	return hex.EncodeToString(sum[:digestBytes])
}

// composed joins a letter and its mark, as in ガ, which some programs save apart. It leaves the rest alone,
// since Unicode's normal form would also take a name's old kanji for the usual one, and so miss an edit.
func composed(content string) string {
	if norm.NFC.IsNormalString(content) {
		return content
	}
	var joined strings.Builder
	for content != "" {
		letter := content[:norm.NFC.NextBoundaryInString(content, true)]
		content = content[len(letter):]
		if utf8.RuneCountInString(letter) > 1 {
			letter = norm.NFC.String(letter)
		}
		joined.WriteString(letter)
	}
	return joined.String()
}

// contentOf spells a value as reading the workbook gives it back.
func contentOf(value Value) string {
	if value.kind != momentValue {
		return value.text
	}
	day, clock, _ := strings.Cut(value.text, " ")
	if clock == "00:00" {
		return day
	}
	return day + "T" + clock + ":00"
}

type recordWriter struct {
	headers []string
	// keyIndex is -1 in a table that does not list issues.
	keyIndex int
	issues   [][2]string
}

func newRecordWriter(headers []string) *recordWriter {
	keyIndex := slices.IndexFunc(headers, func(header string) bool { return FieldOf(header) == Key })
	return &recordWriter{headers: headers, keyIndex: keyIndex}
}

func (r *recordWriter) add(row []Value) {
	if r.keyIndex < 0 || row[r.keyIndex].text == "" {
		return
	}
	digests := slice.Map(row, func(value Value) string { return digest(contentOf(value)) })
	r.issues = append(r.issues, [2]string{row[r.keyIndex].text, strings.Join(digests, " ")})
}

func (r *recordWriter) rows(origin Origin) iter.Seq[[]string] {
	ids := slice.Map(origin.Projects, func(id int64) string { return strconv.FormatInt(id, 10) })
	head := [][]string{{recordMark, recordVersion}, {origin.Space, strings.Join(ids, " ")}, r.headers}
	return func(yield func([]string) bool) {
		for _, row := range head {
			if !yield(row) {
				return
			}
		}
		for _, issue := range r.issues {
			if !yield(issue[:]) {
				return
			}
		}
	}
}

// Record is what one of our workbooks says was exported.
type Record struct {
	Origin Origin
	// places has the index of each column by its columnID, and digests has each issue's row by its key.
	places  map[string]int
	digests map[string]string
	// known has the index, or -1, of each column that was asked about.
	known map[*Column]int
}

var (
	errNewerRecord   = errors.New("was saved by a newer version of backlog-mcp")
	errDamagedRecord = errors.New("has had its hidden sheet " + recordSheetName + " changed, so its edits cannot be told. Export it again")
)

// FindRecord returns the record of a workbook that we wrote, or nil for any other file.
func FindRecord(sheets []extract.Sheet) (*Record, error) {
	index := slices.IndexFunc(sheets, isRecord)
	if index < 0 {
		return nil, nil
	}
	rows := sheets[index].Rows
	if valueAt(rows[0], 2) != recordVersion {
		return nil, errNewerRecord
	}
	if len(rows) < recordHeadRows {
		return nil, errDamagedRecord
	}
	record := &Record{
		Origin: Origin{Space: valueAt(rows[1], 1)},
		places: map[string]int{}, digests: map[string]string{}, known: map[*Column]int{},
	}
	for typed := range strings.FieldsSeq(valueAt(rows[1], 2)) {
		id, err := strconv.ParseInt(typed, 10, 64)
		if err != nil {
			return nil, errDamagedRecord
		}
		record.Origin.Projects = append(record.Origin.Projects, id)
	}
	width := 0
	for _, cell := range slices.Backward(rows[2].Cells) {
		record.places[columnID(cell.Value)] = cell.Column - 1
		width = max(width, cell.Column)
	}
	for _, row := range rows[recordHeadRows:] {
		digests := valueAt(row, 2)
		if len(digests) < width*digestStride-1 {
			return nil, errDamagedRecord
		}
		record.digests[valueAt(row, 1)] = digests
	}
	return record, nil
}

// digestStride is a digest in hex and the space after it.
const digestStride = 2*digestBytes + 1

func isRecord(sheet extract.Sheet) bool {
	return len(sheet.Rows) > 0 && valueAt(sheet.Rows[0], 1) == recordMark
}

// columnID stays the same when a label is retyped in the other language.
func columnID(header string) string {
	if IsLabel(header) {
		return FieldOf(header)
	}
	return text.Fold(header)
}

// HasColumn reports whether a column was exported. A nil Record has none.
func (r *Record) HasColumn(column *Column) bool {
	_, found := r.place(column)
	return found
}

func (r *Record) place(column *Column) (index int, found bool) {
	if r == nil {
		return 0, false
	}
	if index, isKnown := r.known[column]; isKnown {
		return index, index >= 0
	}
	if index, found = r.places[columnID(column.Header)]; !found && column.Field != "" {
		index, found = r.places[column.Field]
	}
	if !found {
		index = -1
	}
	r.known[column] = index
	return index, found
}

// Exported is what a cell held when the workbook was written.
type Exported struct{ digest string }

// Cell returns what was exported in a column of an issue's row. A nil Record has nothing.
func (r *Record) Cell(key string, column *Column) (exported Exported, found bool) {
	index, found := r.place(column)
	if !found {
		return Exported{}, false
	}
	digests, found := r.digests[key]
	if !found {
		key, _ = backlog.IssueKey(key)
		digests, found = r.digests[key]
	}
	if !found {
		return Exported{}, false
	}
	return Exported{digests[index*digestStride:][:2*digestBytes]}, true
}

// IsStillIn reports whether nobody has edited the cell.
func (e Exported) IsStillIn(cell Cell) bool { return e.digest == digest(cell.value) }

// Is reports whether Backlog's value is the one that was exported.
func (e Exported) Is(current Value) bool { return e.digest == digest(contentOf(current)) }
