package pack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tailscale/hujson"
)

// Setting is one property of settings.json.
type Setting struct {
	Key      string `json:"-"`
	Required bool   `json:"-"`
	// Schema is the whole property, bounds included.
	Schema json.RawMessage `json:"-"`

	Type        string            `json:"type"`
	Title       string            `json:"title"`
	Description string            `json:"description"`
	Format      string            `json:"format"`
	Default     json.RawMessage   `json:"default"`
	Enum        []json.RawMessage `json:"enum"`
}

// IsSecret reports whether the setting's value is kept from the script.
func (s Setting) IsSecret() bool { return s.Format == "secret" }

// Label returns what a form calls the setting.
func (s Setting) Label() string { return cmp.Or(s.Title, s.Key) }

// Unsupported says why a setting cannot be used, or returns "".
func (s Setting) Unsupported() string {
	if s.IsSecret() || s.Type != "object" && s.Type != "array" {
		return ""
	}
	return fmt.Sprintf("The setting %s of type %s is not supported. "+
		"Use a string that holds a key or login, and look the entity up in the script.", s.Key, s.Type)
}

// Settings returns what settings.json declares, in its order.
func (f Folder) Settings() ([]Setting, error) {
	const file = "settings.json"
	var declared struct {
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required"`
	}
	if err := f.readJSON(file, &declared); err != nil || declared.Properties == nil {
		return nil, unlessMissing(err)
	}
	parsed, err := hujson.Parse(declared.Properties)
	properties, isObject := parsed.Value.(*hujson.Object)
	if err != nil || !isObject {
		return nil, fmt.Errorf(`%s: "properties" must be an object`, file)
	}
	var all []Setting
	for _, member := range properties.Members {
		key, _ := member.Name.Value.(hujson.Literal)
		setting := Setting{Key: key.String(), Type: "string", Schema: member.Value.Pack()}
		if err := json.Unmarshal(setting.Schema, &setting); err != nil {
			return nil, fmt.Errorf(`%s: %q must be a schema with one type, such as {"type": "string"}`, file, setting.Key)
		}
		setting.Required = slices.Contains(declared.Required, setting.Key)
		all = append(all, setting)
	}
	return all, nil
}

// Property is a declared extension property.
type Property struct {
	Type  string `json:"type"`
	Multi bool   `json:"multi"`
}

// Extensions returns what entity-extensions.json declares, by entity type and name.
func (f Folder) Extensions() (map[string]map[string]Property, error) {
	var declared struct {
		Types []struct {
			EntityType string              `json:"entityType"`
			Properties map[string]Property `json:"properties"`
		} `json:"entityTypeExtensions"`
	}
	byType := map[string]map[string]Property{}
	if err := f.readJSON("entity-extensions.json", &declared); err != nil {
		return byType, unlessMissing(err)
	}
	for _, extended := range declared.Types {
		if byType[extended.EntityType] == nil {
			byType[extended.EntityType] = map[string]Property{}
		}
		maps.Copy(byType[extended.EntityType], extended.Properties)
	}
	return byType, nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
