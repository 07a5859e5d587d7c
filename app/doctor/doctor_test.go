package doctor

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"backlog-mcp/app/clients"
)

func TestEveryProblemHasAFix(t *testing.T) {
	for _, code := range Codes() {
		if check := found(code, "x", nil); check.Detail == "" || (check.Fix == "") != (check.Status == OK) {
			t.Errorf("%+v", check)
		}
	}
}

// An unknown code would show as an empty line that passes.
func TestEveryCodeInUseHasAFinding(t *testing.T) {
	var codes []string
	for _, reason := range []clients.Reason{clients.ProgramMissing, clients.OtherProgram, clients.OtherHome, clients.OtherPort, clients.OtherToken, clients.OtherDemo} {
		codes = append(codes, clientCode(clients.Status{State: clients.Moved, Reason: reason}, true))
	}
	for _, assumed := range assumptions() {
		codes = slices.AppendSeq(codes, maps.Keys(assumed.findings()))
	}
	sources, _ := filepath.Glob("*.go")
	for _, name := range sources {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`(?:found\(|add\(|return )"(\w+_\w+)"`).FindAllSubmatch(source, -1) {
			codes = append(codes, string(match[1]))
		}
	}
	unused := map[string]bool{}
	for _, code := range Codes() {
		unused[code] = true
	}
	for _, code := range codes {
		if found(code, "", nil).Topic == "" {
			t.Errorf("no finding for %s", code)
		}
		delete(unused, code)
	}
	if len(unused) > 0 {
		t.Errorf("never used: %v", unused)
	}
}
