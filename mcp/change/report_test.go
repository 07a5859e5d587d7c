package change

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"backlog-mcp/mcp/result"
)

// spelledOut undoes listKeys.
func spelledOut(list string) (keys []string) {
	for project := range strings.FieldsSeq(strings.ReplaceAll(list, ", ", " ")) {
		prefix, runs, _ := strings.Cut(project, "-")
		for run := range strings.SplitSeq(runs, ",") {
			from, to, _ := strings.Cut(run, "..")
			first, _ := strconv.Atoi(from)
			last, _ := strconv.Atoi(to)
			for number := first; number <= max(first, last); number++ {
				keys = append(keys, fmt.Sprint(prefix, "-", number))
			}
		}
	}
	return keys
}

func TestAReportAlwaysFitsAndTellsEveryItemsResult(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 40 {
		var report Report
		var want, got []string
		variety := 1 + random.IntN(300)
		for number := range 2 + random.IntN(MaxPerCall-1) {
			item := Item{Key: fmt.Sprint([]string{"APP", "SHOP_2"}[random.IntN(2)], "-", number+1), Result: Done}
			words := strings.Repeat("語", random.IntN(variety))
			if random.IntN(4) == 0 {
				item.Result, item.Error = Failed, words
			} else {
				item.Changes = []FieldChange{{Field: "summary", From: item.Key, To: words}}
			}
			report.Items, want = append(report.Items, item), append(want, item.Key+string(item.Result))
		}
		batch := report.Batch(result.FullBudget())
		for _, item := range batch.Items {
			got = append(got, item.Key+string(item.Result))
		}
		for _, group := range batch.Groups {
			for _, key := range spelledOut(group.Keys) {
				got = append(got, key+string(group.Result))
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		if encoded := string(result.MustEncode(report)); !result.Fits(encoded) || !slices.Equal(got, want) {
			t.Fatalf("%d of %d items are told in %d bytes", len(got), len(want), len(encoded))
		}
	}
}
