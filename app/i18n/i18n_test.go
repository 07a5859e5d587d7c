package i18n

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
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
	var paths []string
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			paths = append(paths, path)
		}
		return err
	})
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
	files, used := japaneseFiles(t), map[[2]string]bool{}
	inspectWindow(t, func(callee string, arguments []ast.Expr, where token.Position) {
		if callee != "i18n.T" {
			return
		}
		english, ok := literal(arguments[0])
		if !ok {
			t.Errorf("%s: the text is not a literal", where)
			return
		}
		file := filepath.Base(filepath.Dir(where.Filename)) + ".json"
		used[[2]string{file, english}] = true
		japanese := files[file][english]
		if japanese == "" {
			t.Errorf("%s: ja/%s lacks %q", where, file, english)
			return
		}
		var values []any
		for i, verb := range verbs.FindAllString(strings.ReplaceAll(english, "%%", ""), -1) {
			values = append(values, map[byte]any{'s': fmt.Sprint("value", i), 'd': 7000 + i, 'f': 0.5}[verb[len(verb)-1]])
		}
		filled := fmt.Sprintf(japanese, values...)
		for _, value := range values {
			if !strings.Contains(filled, fmt.Sprint(value)) || strings.Contains(filled, "%!") {
				t.Errorf("%q is filled in as %q", english, filled)
			}
		}
	})
	for file, texts := range files {
		for english, japanese := range texts {
			if !used[[2]string{file, english}] {
				t.Errorf("ja/%s has %q, which its package does not show", file, english)
			}
			if other := japaneseTexts()[english]; other != japanese {
				t.Errorf("%q is %q in ja/%s, and %q in another file", english, japanese, file, other)
			}
		}
	}
}

func japaneseFiles(t *testing.T) map[string]map[string]string {
	t.Helper()
	files := map[string]map[string]string{}
	names, _ := fs.Glob(assets.Japanese, "translations/ja/*.json")
	for _, name := range names {
		var texts map[string]string
		data, _ := assets.Japanese.ReadFile(name)
		if err := json.Unmarshal(data, &texts); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		files[path.Base(name)] = texts
	}
	return files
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
