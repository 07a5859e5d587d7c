package i18n

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"backlog-mcp/app/doctor"
	"backlog-mcp/assets"
)

// inspectWindow visits every call in the window's source.
func inspectWindow(t *testing.T, visit func(callee string, arguments []ast.Expr, where token.Position)) {
	t.Helper()
	paths, err := filepath.Glob("../*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no source found: %v", err)
	}
	files := token.NewFileSet()
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok {
				if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
					visit(fmt.Sprint(selector.X, ".", selector.Sel), call.Args, files.Position(call.Pos()))
				}
			}
			return true
		})
	}
}

func literal(expression ast.Expr) (string, bool) {
	basic, ok := expression.(*ast.BasicLit)
	if !ok {
		return "", false
	}
	text, err := strconv.Unquote(basic.Value)
	return text, err == nil
}

func TestEveryTextHasJapanese(t *testing.T) {
	verbs := regexp.MustCompile(`%[.0-9]*[a-z]`)
	used := map[string]bool{}
	inspectWindow(t, func(callee string, arguments []ast.Expr, where token.Position) {
		if callee != "i18n.T" {
			return
		}
		english, ok := literal(arguments[0])
		if !ok {
			t.Errorf("%s: the text is not a literal", where)
			return
		}
		used[english] = true
		japanese := japaneseTexts()[english]
		if japanese == "" {
			t.Errorf("%s: ja.json lacks %q", where, english)
			return
		}
		var values []any
		for i, verb := range verbs.FindAllString(english, -1) {
			values = append(values, map[byte]any{'s': fmt.Sprint("value", i), 'd': 7000 + i, 'f': 0.5}[verb[len(verb)-1]])
		}
		filled := fmt.Sprintf(japanese, values...)
		for _, value := range values {
			if !strings.Contains(filled, fmt.Sprint(value)) || strings.Contains(filled, "%!") {
				t.Errorf("%q is filled in as %q", english, filled)
			}
		}
	})
	for english := range japaneseTexts() {
		if !used[english] {
			t.Errorf("ja.json has %q, which nothing shows", english)
		}
	}
}

func TestNoWordsBypassTranslation(t *testing.T) {
	words := regexp.MustCompile(`^[A-Z][a-z]|[a-z] [a-z]`)
	inspectWindow(t, func(callee string, arguments []ast.Expr, where token.Position) {
		for _, argument := range arguments {
			if text, _ := literal(argument); words.MatchString(text) && (strings.HasPrefix(callee, "ui.") || strings.HasPrefix(callee, "fyne.New")) {
				t.Errorf("%s: %q does not go through i18n.T", where, text)
			}
		}
	})
}

func TestEveryFindingHasJapanese(t *testing.T) {
	for _, code := range doctor.Codes() {
		if japaneseFindings()[code].Detail == "" {
			t.Errorf("doctor.ja.json lacks %s", code)
		}
	}
	if have, want := len(japaneseFindings()), len(doctor.Codes()); have > want {
		t.Errorf("doctor.ja.json has %d findings, and the doctor %d", have, want)
	}
}

func TestToolkitTextsAreValid(t *testing.T) {
	if !json.Valid(assets.ToolkitJapanese) || !strings.Contains(string(ToolkitTexts()), `"Paste":"Paste"`) {
		t.Errorf("the toolkit's texts: %s", ToolkitTexts())
	}
}

func TestNumber(t *testing.T) {
	for count, want := range map[int]string{0: "0", 999: "999", 1000: "1,000", 100000: "100,000", 1234567: "1,234,567"} {
		if got := Number(count); got != want {
			t.Errorf("Number(%d) = %s", count, got)
		}
	}
}
