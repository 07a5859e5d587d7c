package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Clients count a tool's name together with the server's, which `config` writes as "backlog".
const (
	cursorNameLength = 60 - len("backlog")
	// kiroNameLength allows for the three characters between the two names.
	kiroNameLength = 64 - len("backlog___")
)

// ClientWarnings names the clients that would drop a tool which others accept.
func ClientWarnings(name string, inputSchema json.RawMessage) []string {
	var warnings []string
	if len(name) > cursorNameLength {
		clients := "Cursor drops"
		if len(name) > kiroNameLength {
			clients = "Cursor and Kiro drop"
		}
		warnings = append(warnings, fmt.Sprintf("%s the tool %s, whose name has %d characters, "+
			"and Gemini CLI and Cline may rename it. Use at most %d.",
			clients, name, len(name), cursorNameLength))
	}
	root, err := parseObject(inputSchema)
	if err != nil {
		return warnings
	}
	return append(warnings, schemaWarnings(root, "")...)
}

func schemaWarnings(schema node, path string) []string {
	const remedy = "Give it one type, and check the rest in execute."
	var warnings []string
	for _, keyword := range []string{"anyOf", "oneOf", "allOf", "$ref"} {
		if schema[keyword] != nil {
			warnings = append(warnings, fmt.Sprintf("Gemini CLI and other clients with a Gemini model may drop the tool "+
				"for the %s in the argument %s. %s",
				keyword, path, remedy))
		}
	}
	if len(typesOf(schema)) > 1 {
		warnings = append(warnings, fmt.Sprintf("Cursor and clients with a Gemini model may drop the tool "+
			"for the list of types in the argument %s. %s",
			path, remedy))
	}
	if items, hasItems := schema["items"].(node); hasItems {
		warnings = append(warnings, schemaWarnings(items, path+"[]")...)
	}
	properties, _ := schema["properties"].(node)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		property, _ := properties[name].(node)
		warnings = append(warnings, schemaWarnings(property, join(path, name))...)
	}
	return warnings
}
