// Package settings keeps what the user chose: the settings file, the secrets
// in the OS keychain, and the environment variables that override both.
package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// DefaultPort is where the HTTP endpoint listens until the user picks another.
const DefaultPort = 8765

const formatVersion = 1

// Settings is the content of settings.json.
type Settings struct {
	Version int `json:"version"`
	// MinReaderVersion is set by a later format: the oldest one whose programs may still use the file.
	MinReaderVersion int     `json:"min_reader_version,omitempty"`
	On               bool    `json:"on"`
	Spaces           []Space `json:"spaces,omitempty"`
	// ReadOnly holds every space at read-only for now, and leaves the chosen levels as they are.
	ReadOnly bool `json:"read_only,omitempty"`
	// UseDemo serves the demo space while no real one is stored.
	UseDemo       bool     `json:"use_demo,omitempty"`
	DemoAccess    Access   `json:"demo_access"`
	Port          int      `json:"port"`
	Proxy         string   `json:"proxy,omitempty"`
	UploadFolders []string `json:"upload_folders,omitempty"`
	// Language is "en", "ja", or empty to follow the OS.
	Language         string   `json:"language,omitempty"`
	DisabledTools    []string `json:"disabled_tools,omitempty"`
	DisabledPackages []string `json:"disabled_packages,omitempty"`
	// ClientPackages are the custom tool packages that client snippets ask for.
	ClientPackages []string `json:"client_packages,omitempty"`
	// Indexes has the spaces that keep a local index, by URL. One from the environment may be among them.
	Indexes map[string]Index `json:"indexes,omitempty"`
	// KeychainRevision rises with each change of a secret, which tells running
	// processes to read theirs again.
	KeychainRevision int `json:"keychain_revision,omitempty"`
}

// Space is a Backlog space whose key is in the keychain.
type Space struct {
	URL    string `json:"url"`
	Name   string `json:"name,omitempty"`
	User   string `json:"user,omitempty"`
	Access Access `json:"access"`
	// KeyInQuery is learned at login, for an on-premise host that is too old to take the key in a header.
	KeyInQuery bool `json:"key_in_query,omitempty"`
}

// UnmarshalJSON makes a space read-only unless the file says otherwise.
func (s *Space) UnmarshalJSON(data []byte) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	// Unknown keys are ignored, but not these slips, which would leave a project unhidden.
	for name, value := range members {
		holdsLevels := json.Unmarshal(value, new(Access)) == nil && bytes.ContainsRune(value, ':')
		if name == "level" || name == "projects" || holdsLevels && !strings.EqualFold(name, "access") {
			return fmt.Errorf(`a space's levels belong under "access", not under %q`, name)
		}
	}
	type plain Space
	*s = Space{Access: Access{Level: Read}}
	return json.Unmarshal(data, (*plain)(s))
}

// Space returns the stored space with this URL, or nil.
func (s *Settings) Space(url string) *Space {
	index := slices.IndexFunc(s.Spaces, func(space Space) bool { return space.URL == url })
	if index < 0 {
		return nil
	}
	return &s.Spaces[index]
}

func defaults() Settings {
	return Settings{Version: formatVersion, On: true, DemoAccess: Access{Level: Read}, Port: DefaultPort}
}

// standardize returns a saved file as plain JSON. People who edit it leave comments and trailing commas.
func standardize(saved []byte) ([]byte, error) {
	data, err := DecodeText(saved)
	if err != nil {
		return nil, err
	}
	data, err = hujson.Standardize(append(data, '\n'))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return data, nil
}

// parse ignores the keys that it does not know, so that a later release can add some while this one still runs.
func parse(data []byte) (Settings, error) {
	var header struct {
		Version          int `json:"version"`
		MinReaderVersion int `json:"min_reader_version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return Settings{}, err
	}
	if cmp.Or(header.MinReaderVersion, header.Version) > formatVersion {
		return Settings{}, ErrNewer
	}
	if header.Version < 1 {
		return Settings{}, errors.New(`it has no "version"`)
	}
	settings := defaults()
	if err := json.Unmarshal(data, &settings); err != nil {
		return Settings{}, err
	}
	return settings, settings.validate()
}

func (s *Settings) validate() error {
	if s.Port < 1 || s.Port > 65535 {
		return fmt.Errorf("port %d is not between 1 and 65535", s.Port)
	}
	for i, space := range s.Spaces {
		if space.URL == "" {
			return errors.New(`a space has no "url"`)
		}
		if s.Space(space.URL) != &s.Spaces[i] {
			return fmt.Errorf("%s is listed twice", space.URL)
		}
	}
	return nil
}
