package query

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/width"
	"pgregory.net/rapid"

	"backlog-mcp/backlog"
)

// write is the reverse of parse. space gives what may stand between any two signs.
func write(terms []term, space func() string) string {
	enclose := func(name string) string {
		if strings.ContainsAny(name, `{}`) {
			return `"` + name + `"`
		}
		return "{" + name + "}"
	}
	var parts []string
	for _, each := range terms {
		var values []string
		for _, single := range each.values {
			written := enclose(single.text)
			switch {
			case each.isQuoted:
				written = `"` + single.text + `"`
			case single.excluded:
				written = "-" + written
			case each.kind == valueTerm:
				written = "#" + written
			}
			if single.end != "" {
				written += space() + ".." + space() + enclose(single.end)
			}
			values = append(values, written+" "+single.direction)
		}
		written := strings.Join(values, space()+","+space())
		if each.kind == attributeTerm {
			name := each.attribute
			if !isStandardName(name) || strings.Trim(name, "abcdefghijklmnopqrstuvwxyzDSF ") != "" {
				name = enclose(name)
			}
			written = name + space() + ":" + space() + written
		}
		if each.afterAnd {
			written = "and " + written
		}
		parts = append(parts, written)
	}
	return strings.Join(parts, " "+space())
}

func drawTerm(t *rapid.T, isFirst bool) term {
	name := rapid.StringMatching(`[a-z高*0-9#:,.-]([a-z 高:,.()-]{0,6}[a-z高])?`)
	drawn := term{kind: rapid.SampledFrom([]termKind{attributeTerm, valueTerm, textTerm}).Draw(t, "kind")}
	drawn.afterAnd = !isFirst && rapid.Bool().Draw(t, "and")
	count := 1
	switch drawn.kind {
	case textTerm:
		drawn.isQuoted = rapid.Bool().Draw(t, "quoted")
		drawn.values = []value{{text: name.Draw(t, "text")}}
		return drawn
	case attributeTerm:
		drawn.attribute = rapid.SampledFrom([]string{"State", "Due Date", "Fix versions", "for", "期限日", "Story points"}).Draw(t, "name")
		count = rapid.IntRange(1, 3).Draw(t, "count")
	}
	for range count {
		drawn.values = append(drawn.values, value{
			text:     name.Draw(t, "text"),
			end:      rapid.OneOf(rapid.Just(""), name).Draw(t, "end"),
			excluded: rapid.Bool().Draw(t, "excluded"),
		})
	}
	return drawn
}

func TestAQueryReadsBackAsItWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var terms []term
		for i := range rapid.IntRange(1, 6).Draw(t, "terms") {
			terms = append(terms, drawTerm(t, i == 0))
		}
		written := write(terms, func() string { return rapid.SampledFrom([]string{"", " ", "　", "\r\n"}).Draw(t, "space") })
		if got, err := parse(written, isStandardName); err != nil || !reflect.DeepEqual(got, terms) {
			t.Fatalf("%s\ngot  %+v, %v\nwant %+v", written, got, err, terms)
		}
		// Typed in full width it has the same structure.
		if wide, err := parse(width.Widen.String(written), isStandardName); err != nil || len(wide) != len(terms) {
			t.Fatalf("%s in full width: %+v, %v", written, wide, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(`#Unresolved for: me, -{Ken Sato} Due Date: * .. {minus 1w 2d} has: -Fix versions "a b" sort by: {issue id} desc`)
	f.Add("状態：処理中、完了　created: 2027-01-05T10:00..Now and https://a.test/x")
	f.Fuzz(func(t *testing.T, query string) {
		terms, err := parse(query, isStandardName)
		if err != nil && backlog.KindOf(err) != backlog.BadInput {
			t.Fatalf("%v is not bad input", err)
		}
		for _, each := range terms {
			if len(each.values) == 0 || each.values[0].text == "" {
				t.Fatalf("%+v asks for nothing", each)
			}
			within, err := spanOf(each.values[0], time.Now())
			if err == nil && !within.End.IsZero() && !within.From.Before(within.End) {
				t.Fatalf("%+v is empty", within)
			}
		}
	})
}

func TestDates(t *testing.T) {
	// A Wednesday.
	now := time.Date(2027, time.March, 31, 1, 30, 0, 0, time.FixedZone("Tokyo", 9*60*60))
	for written, want := range map[string]string{
		"2027-02":               "2027-02-01..2027-02-28",
		"Yesterday .. Now":      "2027-03-30..2027-03-31",
		"{This week}":           "2027-03-29..2027-04-04",
		"{Next month} .. *":     "2027-04-01..",
		"{minus 7d}":            "2027-03-24..2027-03-24",
		"{minus 1M}":            "2027-02-28..2027-02-28",
		"{minus 2h}":            "2027-03-30..2027-03-30",
		"* .. {plus 1y 1w 1d}":  "..2028-04-08",
		"2027-01-05T10:00 .. *": "2027-01-05..",
		"先週":                    "2027-03-22..2027-03-28",
	} {
		terms, err := parse("created: "+written, isStandardName)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := spanOf(terms[0].values[0], now); err != nil || got.days() != want {
			t.Errorf("%s: got %s, %v; want %s", written, got.days(), err, want)
		}
	}
}
