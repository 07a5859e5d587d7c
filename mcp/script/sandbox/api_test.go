package sandbox

import (
	"regexp"
	"slices"
	"testing"
)

func TestNoFileOfTheAPIRequiresItselfInACycle(t *testing.T) {
	requires := regexp.MustCompile(`require\('\./([a-z-]+)'\)`)
	checked := map[string]bool{}
	var visit func(chain []string)
	visit = func(chain []string) {
		file := chain[len(chain)-1]
		if slices.Contains(chain[:len(chain)-1], file) {
			t.Fatalf("these require each other: %v", chain)
		}
		if checked[file] {
			return
		}
		source, err := api.ReadFile("api/" + file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range requires.FindAllSubmatch(source, -1) {
			visit(append(chain, string(match[1])+".js"))
		}
		checked[file] = true
	}
	files, _ := api.ReadDir("api")
	for _, file := range files {
		visit([]string{file.Name()})
	}
}
