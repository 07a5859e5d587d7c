package extract

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// Excelize writes the digits and dates. It ignores conditions and the section
// for zero, and rounds General to ten digits, so those are settled here first.

// builtInFormats are the formats that a workbook names by number alone, as Japanese Excel shows them.
// The short date follows the reader's computer, so it is given in the form that nobody misreads.
var builtInFormats = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: `"¥"#,##0;"¥"-#,##0`, 6: `"¥"#,##0;"¥"-#,##0`,
	7: `"¥"#,##0.00;"¥"-#,##0.00`, 8: `"¥"#,##0.00;"¥"-#,##0.00`, 9: "0%", 10: "0.00%", 11: "0.00E+00",
	12: "# ?/?", 13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
	18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
	27: shortEraDate, 28: longEraDate, 29: longEraDate, 30: "m/d/yy", 31: `yyyy"年"m"月"d"日"`,
	32: `h"時"mm"分"`, 33: `h"時"mm"分"ss"秒"`, 34: `yyyy"年"m"月"`, 35: `m"月"d"日"`, 36: shortEraDate,
	37: "#,##0", 38: "#,##0", 39: "#,##0.00", 40: "#,##0.00", 41: "#,##0", 42: "#,##0", 43: "#,##0.00", 44: "#,##0.00",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
	50: shortEraDate, 51: longEraDate, 52: `yyyy"年"m"月"`, 53: `m"月"d"日"`, 54: longEraDate,
	55: `yyyy"年"m"月"`, 56: `m"月"d"日"`, 57: shortEraDate, 58: longEraDate,
}

const (
	shortEraDate = "[$-411]ge.m.d"
	longEraDate  = `[$-411]ggge"年"m"月"d"日"`
	// maxFormatLength is Excel's own limit, in bytes of Japanese.
	maxFormatLength = 3 * 255
)

// numberFormats are those of one workbook.
type numberFormats struct {
	// codes are the workbook's own formats, by number.
	codes    map[int]string
	date1904 bool
	parsed   map[int]*numberFormat
	// scratch has the one cell through which Excelize formats a value, since it offers no other way.
	scratch *excelize.File
}

func newNumberFormats() *numberFormats {
	return &numberFormats{codes: map[int]string{}, parsed: map[int]*numberFormat{}}
}

// numberFormat is a format such as #,##0;[Red]-#,##0. A nil one is General.
type numberFormat struct {
	book     *numberFormats
	sections []*formatSection
	forText  *formatSection
}

// formatSection is one of the parts between a format's semicolons.
type formatSection struct {
	code   string
	tokens []nfp.Token
	// comparison and bound are a condition such as [>=1000].
	comparison string
	bound      float64
	// style is this section's in the scratch workbook, once it has one.
	style int
	shown map[float64]string
}

func (b *numberFormats) byID(id int) *numberFormat {
	if format, ok := b.parsed[id]; ok {
		return format
	}
	code, ok := b.codes[id]
	if !ok {
		code = builtInFormats[id]
	}
	var format *numberFormat
	if code != "" && len(code) <= maxFormatLength {
		format = &numberFormat{book: b}
		for _, piece := range splitSections(code) {
			section := newFormatSection(piece)
			if section.has(nfp.TokenTypeTextPlaceHolder) {
				format.forText = section
			} else {
				format.sections = append(format.sections, section)
			}
		}
	}
	b.parsed[id] = format
	return format
}

func splitSections(code string) []string {
	var sections []string
	var isQuoted bool
	start := 0
	for i := 0; i < len(code); i++ {
		switch {
		case code[i] == '"':
			isQuoted = !isQuoted
		case isQuoted:
		case code[i] == '\\':
			i++
		case code[i] == ';':
			sections = append(sections, code[start:i])
			start = i + 1
		}
	}
	return append(sections, code[start:])
}

func newFormatSection(code string) *formatSection {
	section := &formatSection{shown: map[float64]string{}}
	// A condition and a colour stand in brackets at the start, in either order.
	for strings.HasPrefix(code, "[") {
		inside, rest, _ := strings.Cut(code[1:], "]")
		number := strings.TrimLeft(inside, "<=>")
		if number == inside {
			section.code += "[" + inside + "]"
		} else {
			section.comparison = strings.TrimSuffix(inside, number)
			section.bound, _ = strconv.ParseFloat(strings.TrimSpace(number), 64)
		}
		code = rest
	}
	section.code += strings.ReplaceAll(code, "G/標準", "General")
	parser := nfp.NumberFormatParser()
	for _, parsed := range parser.Parse(section.code) {
		section.tokens = append(section.tokens, parsed.Items...)
	}
	return section
}

func (s *formatSection) has(types ...string) bool {
	return slices.ContainsFunc(s.tokens, func(token nfp.Token) bool { return slices.Contains(types, token.TType) })
}

func (s *formatSection) hasDigits() bool {
	return s.has(nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder)
}

func (s *formatSection) accepts(number float64) bool {
	return number < s.bound && strings.Contains(s.comparison, "<") ||
		number > s.bound && strings.Contains(s.comparison, ">") ||
		number == s.bound && strings.Contains(s.comparison, "=")
}

// around writes a section that has only fixed words, and perhaps a place for the value as it is.
func (s *formatSection) around(value string) string {
	var text strings.Builder
	for _, token := range s.tokens {
		switch token.TType {
		case nfp.TokenTypeLiteral:
			text.WriteString(token.TValue)
		case nfp.TokenTypeGeneral, nfp.TokenTypeTextPlaceHolder:
			text.WriteString(value)
		}
	}
	return text.String()
}

// choose returns the section for a number, or nil. A section just for negative numbers writes their sign itself.
func (f *numberFormat) choose(number float64) (section *formatSection, writesSign bool) {
	if f == nil || len(f.sections) == 0 {
		return nil, false
	}
	hasConditions := slices.ContainsFunc(f.sections, func(s *formatSection) bool { return s.comparison != "" })
	switch {
	case hasConditions:
		for i, section := range f.sections {
			isForNegatives := section.comparison == "" && i == 1 && len(f.sections) > 2
			if isForNegatives && number >= 0 {
				continue
			}
			if section.comparison == "" || section.accepts(number) {
				return section, isForNegatives || strings.HasPrefix(section.comparison, "<") && section.bound <= 0
			}
		}
		return nil, false
	case number < 0 && len(f.sections) > 1:
		return f.sections[1], true
	case number == 0 && len(f.sections) > 2:
		return f.sections[2], false
	}
	return f.sections[0], false
}

func (f *numberFormat) showText(text string) string {
	if f == nil || f.forText == nil || text == "" || len(f.forText.tokens) == 1 {
		return text
	}
	return f.forText.around(text)
}

func (f *numberFormat) cell(number float64) Cell {
	plain := plainNumber(number)
	cell := Cell{Kind: NumberCell, Text: plain, Value: plain}
	section, writesSign := f.choose(number)
	if section == nil {
		return cell
	}
	isDate := section.has(nfp.TokenTypeDateTimes) && !section.has(nfp.TokenTypeElapsedDateTimes)
	if isDate {
		date, ok := f.book.isoDate(number)
		if !ok {
			return cell
		}
		cell.Kind, cell.Value = DateCell, date
	}
	size := math.Abs(number)
	if section.hasDigits() || section.has(nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes) {
		cell.Text = f.book.show(section, size)
	} else {
		cell.Text = section.around(plainNumber(size))
	}
	cell.Text = strings.TrimSpace(cell.Text)
	// Text cannot show a sign that is only a colour.
	isOnlyColoured := section != f.sections[0] && strings.TrimSpace(section.around("")) == strings.TrimSpace(f.sections[0].around(""))
	if isOnlyColoured || cell.Text == plainNumber(size) {
		writesSign = false
	}
	if isDate && cell.Text == plain {
		cell.Text = cell.Value
	}
	if number < 0 && !writesSign && strings.ContainsAny(cell.Text, "123456789") {
		cell.Text = "-" + cell.Text
	}
	return cell
}

// plainNumber keeps the 15 digits that Excel does, so that 0.1 + 0.2 is 0.3.
func plainNumber(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	if size := math.Abs(rounded); size >= 1e21 || size != 0 && size < 1e-15 {
		return strconv.FormatFloat(rounded, 'E', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func (b *numberFormats) isoDate(days float64) (date string, ok bool) {
	const year10000 = 2_958_466
	if !(days >= 0 && days < year10000) {
		return "", false
	}
	moment, err := excelize.ExcelDateToTime(days, b.date1904)
	moment = moment.Round(time.Second)
	switch {
	case err != nil:
		return "", false
	case days < 1:
		return moment.Format(time.TimeOnly), true
	case moment.Format(time.TimeOnly) == "00:00:00":
		return moment.Format(time.DateOnly), true
	}
	return moment.Format("2006-01-02T15:04:05"), true
}

// show formats a number that is not negative. Where Excelize cannot, it is the plain value.
func (b *numberFormats) show(section *formatSection, number float64) string {
	const sheet, cell, maxRemembered = "Sheet1", "A1", 10_000
	if text, ok := section.shown[number]; ok {
		return text
	}
	// These calls fail only for a format that Excelize refuses. The cell then shows its plain value.
	if b.scratch == nil {
		b.scratch = excelize.NewFile(excelize.Options{CultureInfo: excelize.CultureNameJaJP})
		_ = b.scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &b.date1904})
	}
	if section.style == 0 {
		section.style, _ = b.scratch.NewStyle(&excelize.Style{CustomNumFmt: new(forExcelize(section))})
	}
	_ = b.scratch.SetCellFloat(sheet, cell, section.pastHalfway(number), -1, 64)
	_ = b.scratch.SetCellStyle(sheet, cell, cell, section.style)
	text, err := b.scratch.GetCellValue(sheet, cell)
	if err != nil {
		text = plainNumber(number)
	}
	if len(section.shown) < maxRemembered {
		section.shown[number] = text
	}
	return text
}

// pastHalfway makes 1.005 into 1.0051 for a format of two places. Excel rounds
// the decimal digits up, but Excelize rounds the binary number, which is just below.
func (s *formatSection) pastHalfway(number float64) float64 {
	if s.has(nfp.TokenTypeDateTimes, nfp.TokenTypeElapsedDateTimes, nfp.TokenTypeExponential, nfp.TokenTypeFraction) {
		return number
	}
	places, isAfterPoint := 0, false
	for _, token := range s.tokens {
		switch token.TType {
		case nfp.TokenTypeDecimalPoint:
			isAfterPoint = true
		case nfp.TokenTypePercent:
			places += 2
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			if isAfterPoint {
				places += len(token.TValue)
			}
		}
	}
	plain := plainNumber(number)
	if _, decimals, _ := strings.Cut(plain, "."); len(decimals) == places+1 && decimals[places] == '5' {
		number, _ = strconv.ParseFloat(plain+"1", 64)
	}
	return number
}

// forExcelize spells the Japanese day of the week, aaa, in the way that Excelize knows.
func forExcelize(section *formatSection) string {
	code := section.code
	if !strings.Contains(code, "aaa") || !section.has(nfp.TokenTypeDateTimes) {
		return code
	}
	if !strings.Contains(code, "[$-") {
		code = "[$-411]" + code
	}
	return strings.NewReplacer("aaaa", "dddd", "aaa", "ddd").Replace(code)
}
