package script

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/settings/statefile"
)

const maxPropertiesBytes = 4 << 20

// propertyValues are a package's extension properties in one space, by entity type, entity id and name.
type propertyValues map[string]map[string]map[string]json.RawMessage

// propertyWrite sets one property of one entity, or removes it with null.
type propertyWrite struct {
	Type string `json:"type"`
	// ID is a number, "global", or a placeholder for a new entity.
	ID    json.RawMessage `json:"id"`
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// apply fails if the writes take the properties past their limit.
func (values *propertyValues) apply(writes []propertyWrite) error {
	if *values == nil {
		*values = propertyValues{}
	}
	for _, write := range writes {
		values.set(write)
	}
	encoded, err := json.Marshal(values)
	if len(encoded) > maxPropertiesBytes {
		return fmt.Errorf("The package's extension properties would pass the limit of %d MB. Set old ones to null.", maxPropertiesBytes>>20)
	}
	return err
}

func (values *propertyValues) set(write propertyWrite) {
	id := strings.Trim(string(write.ID), `"`)
	if id == "0" {
		// The entity was never created.
		return
	}
	if (*values)[write.Type] == nil {
		(*values)[write.Type] = map[string]map[string]json.RawMessage{}
	}
	entities := (*values)[write.Type]
	if entities[id] == nil {
		entities[id] = map[string]json.RawMessage{}
	}
	entities[id][write.Name] = write.Value
	if string(write.Value) == "null" {
		delete(entities[id], write.Name)
	}
	if len(entities[id]) == 0 {
		delete(entities, id)
	}
}

// saveProperties changes only what was written, so that effects which waited keep what later runs saved.
func saveProperties(file string, writes []propertyWrite) error {
	if len(writes) == 0 {
		return nil
	}
	return stored.Update(file, func(values *propertyValues) error { return values.apply(writes) })
}

func (l *Library) propertiesFile(name, spaceURL string) string {
	digest := sha256.Sum256([]byte(spaceURL))
	return filepath.Join(l.dataDir(name), fmt.Sprintf("properties-%x.json", digest[:8]))
}

// properties is one run's use of the extension properties. Runs take turns from
// their first use to their end, so that two which add to a counter both count.
type properties struct {
	file    string
	endTurn func()
	values  propertyValues
}

type openProperties struct {
	Declared map[string]map[string]pack.Property `json:"declared"`
	Values   propertyValues                      `json:"values"`
}

func (p *properties) open(ctx context.Context, folder pack.Folder) (openProperties, error) {
	declared, err := folder.Extensions()
	if err != nil {
		return openProperties{}, err
	}
	if p.endTurn == nil {
		if p.endTurn, err = statefile.Lock(ctx, p.file+".turn"); err != nil {
			return openProperties{}, fmt.Errorf("another call is using the package's extension properties: %w", err)
		}
	}
	p.values, err = stored.Read[propertyValues](p.file)
	return openProperties{Declared: declared, Values: p.values}, err
}

// check refuses writes that would pass the limit, before any change is sent to Backlog.
func (p *properties) check(_ context.Context, writes []propertyWrite) (struct{}, error) {
	return struct{}{}, p.values.apply(writes)
}

// release ends the run's turn. It may be called more than once.
func (p *properties) release() {
	if p.endTurn != nil {
		p.endTurn()
		p.endTurn = nil
	}
}
