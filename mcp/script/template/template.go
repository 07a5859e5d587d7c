// Package template writes the files of a new package.
package template

import (
	"bytes"
	"embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/tool"
)

//go:embed starter.js copy.js.tmpl backlog-mcp.d.ts jsconfig.json
var files embed.FS

const declarationsFile = "backlog-mcp.d.ts"

// Write fills dir with a working package: a starter tool, or a copy of a built-in one.
func Write(dir, name string, builtin []tool.Tool, from *tool.Tool) error {
	prefix := strings.NewReplacer("-", "_", ".", "_", "~", "_").Replace(name)
	manifest, err := json.MarshalIndent(pack.Manifest{Name: name, Title: name, Version: "0.1.0", Prefix: prefix}, "", "  ")
	if err != nil {
		return err
	}
	contents := map[string][]byte{pack.ManifestFile: append(manifest, '\n')}
	if contents[declarationsFile], err = declarations(builtin); err != nil {
		return err
	}
	sources := map[string]string{"jsconfig.json": "jsconfig.json"}
	if from == nil {
		sources["issue_summary.js"] = "starter.js"
	} else if contents[from.Name+".js"], err = copyOf(*from); err != nil {
		return err
	}
	for file, source := range sources {
		if contents[file], err = files.ReadFile(source); err != nil {
			return err
		}
	}
	for file, content := range contents {
		if err := os.WriteFile(filepath.Join(dir, file), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func copyOf(builtin tool.Tool) ([]byte, error) {
	var inputSchema bytes.Buffer
	if err := json.Indent(&inputSchema, builtin.InputSchema(), "  ", "  "); err != nil {
		return nil, err
	}
	description, err := result.Encode(builtin.Description)
	if err != nil {
		return nil, err
	}
	source, err := files.ReadFile("copy.js.tmpl")
	return []byte(strings.NewReplacer(
		"$NAME", builtin.Name, "$DESCRIPTION", string(description), "$SCHEMA", inputSchema.String(),
		"$READ_ONLY", strconv.FormatBool(!builtin.Writes), "$DESTRUCTIVE", strconv.FormatBool(builtin.Destructive),
		"$IDEMPOTENT", strconv.FormatBool(builtin.Idempotent),
	).Replace(string(source))), err
}
