package script

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/stored"
)

const maxPropertiesBytes = 4 << 20

// properties are a package's extension properties in one space. A script holds
// them from its first use to its end, so that two calls cannot lose each other's changes.
type properties struct {
	file   string
	unlock func() error
}

type openProperties struct {
	Declared map[string]map[string]pack.Property `json:"declared"`
	// Values go by entity type, entity id and name.
	Values   json.RawMessage `json:"values"`
	MaxBytes int             `json:"maxBytes"`
}

func (l *Library) propertiesFile(name, spaceURL string) string {
	digest := sha256.Sum256([]byte(spaceURL))
	return filepath.Join(l.dataDir(name), fmt.Sprintf("properties-%x.json", digest[:8]))
}

func (p *properties) open(ctx context.Context, folder pack.Folder) (opened openProperties, err error) {
	opened.MaxBytes = maxPropertiesBytes
	if opened.Declared, err = folder.Extensions(); err != nil {
		return opened, err
	}
	if p.unlock == nil {
		if p.unlock, err = stored.Lock(ctx, p.file); err != nil {
			return opened, fmt.Errorf("another call is using the package's extension properties: %w", err)
		}
	}
	opened.Values, err = stored.Read[json.RawMessage](p.file)
	return opened, err
}

func (p *properties) save(values json.RawMessage) error {
	if len(values) > maxPropertiesBytes {
		return fmt.Errorf("they are over the limit of %d MB", maxPropertiesBytes>>20)
	}
	return stored.Write(p.file, values)
}

func (p *properties) release() {
	if p.unlock != nil {
		_ = p.unlock()
	}
}
