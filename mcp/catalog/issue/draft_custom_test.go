package issue

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/width"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
)

func TestANumberIsReadAsPeopleWriteIt(t *testing.T) {
	random, printer := rand.New(rand.NewPCG(3, 4)), message.NewPrinter(language.Japanese)
	price := backlog.CustomField{Type: backlog.NumberField, Unit: "円"}
	for range 2000 {
		number := float64(random.IntN(2e9)-1e9) / 100
		written := printer.Sprintf("%.2f", number)
		for _, typed := range []string{written, width.Widen.String(written), " " + written + " 円"} {
			var d issueDraft
			err := d.setCustomNumber(price, typed)
			if got := d.latest(fieldOf(price)); err != nil || !got.Same(record.Float(number)) {
				t.Fatalf("%q is read as %v: %v", typed, got, err)
			}
		}
	}
}
