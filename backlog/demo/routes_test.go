package demo

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"backlog-mcp/internal/shareddata"
)

func TestRoutesAgreeWithTheReference(t *testing.T) {
	table, err := os.ReadFile(shareddata.Path(t, "reference", "endpoints.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	variable := regexp.MustCompile(`\{\w+\}|:\w+|\.\.\.`)
	rows := map[string][]string{}
	for line := range strings.Lines(string(table)) {
		row := strings.Split(line, "\t")
		rows[row[0]+" "+variable.ReplaceAllString(strings.TrimPrefix(row[1], apiRoot), "1")] = row
	}
	for _, r := range routes() {
		path := variable.ReplaceAllString("/"+strings.Join(r.segments, "/"), "1")
		name := r.method + " " + path
		row, ok := rows[name]
		if !ok {
			t.Errorf("%s is no endpoint of Backlog", name)
			continue
		}
		if found := findRoute(r.method, splitPath(path)); !slices.Equal(found.segments, r.segments) {
			t.Errorf("%s is shadowed by %v", name, found.segments)
		}
		if bucket := bucketOf(r.method, path); bucket != row[4] {
			t.Errorf("%s spends %s, want %s", name, bucket, row[4])
		}
		if row[5] != "204" && row[5] != strconv.Itoa(r.status) {
			t.Errorf("%s answers %d, want %s", name, r.status, row[5])
		}
		var accepted, required []string
		for _, word := range without(strings.Fields(row[2]), "-") {
			parameter, _, _ := strings.Cut(word, ":")
			accepted = append(accepted, strings.TrimSuffix(parameter, "_otherValue"))
			// A document's content must be given, but can be empty.
			if strings.HasSuffix(word, "*") && !strings.HasSuffix(path, "/content") {
				required = append(required, parameter)
			}
		}
		if !sameSet(required, r.required) || r.method != "GET" && !sameSet(accepted, r.accepted) {
			t.Errorf("%s takes %v and needs %v, want %v and %v", name, r.accepted, r.required, accepted, required)
		}
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Sorted(slices.Values(b)))
}
