package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/schema"
	"backlog-mcp/mcp/script/stored"
)

// Setting is one entry of a package's ctx.settings. Values are text, as a form shows them.
type Setting struct {
	Key, Title, Description string
	// Type is string, integer, number or boolean.
	Type     string
	Default  string
	Choices  []string
	Required bool
}

// settingValues are the JSON values that the user has set, by key.
type settingValues = map[string]json.RawMessage

// addDeclarations adds what only people need to see, so that listing tools can skip it.
func (l *Library) addDeclarations(p *Package) {
	for _, info := range p.Tools {
		p.Warnings = append(p.Warnings, schema.ClientWarnings(info.Name, info.InputSchema())...)
	}
	folder := pack.Folder(p.Dir)
	if _, err := folder.Extensions(); err != nil {
		p.Problems = append(p.Problems, err.Error())
	}
	declared, err := folder.Settings()
	if err != nil {
		p.Problems = append(p.Problems, err.Error())
	}
	p.Network, err = stored.Read[Network](l.networkFile(p.Name))
	if err != nil {
		p.Problems = append(p.Problems, err.Error())
	}
	p.Secrets = l.secretsOf(p.Name, declared, p.Network)
	for _, setting := range declared {
		if setting.IsSecret() {
			continue
		}
		if reason := setting.Unsupported(); reason != "" {
			p.Problems = append(p.Problems, "settings.json: "+reason)
			continue
		}
		shown := Setting{
			Key: setting.Key, Title: setting.Label(), Description: setting.Description,
			Type: setting.Type, Default: textOf(setting.Default), Required: setting.Required,
		}
		for _, choice := range setting.Enum {
			shown.Choices = append(shown.Choices, textOf(choice))
		}
		p.Settings = append(p.Settings, shown)
	}
}

func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

func (l *Library) valuesFile(name string) string {
	return filepath.Join(l.dataDir(name), "values.json")
}

// Values returns the settings that the user has set for a package, without defaults.
func (l *Library) Values(name string) (map[string]string, error) {
	found, err := l.find(name)
	if err != nil {
		return nil, err
	}
	values, err := stored.Read[settingValues](l.valuesFile(found.Name))
	texts := map[string]string{}
	for key, value := range values {
		texts[key] = textOf(value)
	}
	return texts, err
}

// SetValues changes the given settings, all or none. An empty text unsets one.
func (l *Library) SetValues(name string, texts map[string]string) error {
	found, err := l.find(name)
	if err != nil {
		return err
	}
	declared, err := found.folder.Settings()
	if err != nil {
		return err
	}
	return stored.Update(l.valuesFile(found.Name), func(values *settingValues) error {
		if *values == nil {
			*values = settingValues{}
		}
		for key, text := range texts {
			setting, err := settingCalled(declared, key)
			if err != nil {
				return err
			}
			if setting.IsSecret() {
				return fmt.Errorf("nothing was saved: %s is a secret, which belongs in the keychain", key)
			}
			if strings.TrimSpace(text) == "" {
				delete(*values, key)
				continue
			}
			fitted, err := fitSetting(setting, text)
			if err != nil {
				return fmt.Errorf("nothing was saved: %w", err)
			}
			(*values)[key] = fitted
		}
		return nil
	})
}

func settingCalled(declared []pack.Setting, key string) (pack.Setting, error) {
	index := slices.IndexFunc(declared, func(setting pack.Setting) bool { return setting.Key == key })
	if index < 0 {
		keys := make([]string, len(declared))
		for i, setting := range declared {
			keys[i] = setting.Key
		}
		return pack.Setting{}, fmt.Errorf("there is no setting %q. The settings are: %s", key, cmp.Or(strings.Join(keys, ", "), "none"))
	}
	if reason := declared[index].Unsupported(); reason != "" {
		return pack.Setting{}, fmt.Errorf("nothing was saved. %s", reason)
	}
	return declared[index], nil
}

func fitSetting(setting pack.Setting, value any) (json.RawMessage, error) {
	object, _ := json.Marshal(map[string]any{setting.Key: value})
	objectSchema, _ := json.Marshal(map[string]any{"properties": settingValues{setting.Key: setting.Schema}})
	fitted, err := schema.Fit(objectSchema, object)
	if err != nil {
		return nil, err
	}
	var values settingValues
	err = json.Unmarshal(fitted, &values)
	return values[setting.Key], err
}

// scriptSettings is what ctx.settings is made of.
type scriptSettings struct {
	Values settingValues `json:"values"`
	// Secrets are the keys of the secrets that are set.
	Secrets []string `json:"secrets"`
	// Unsupported has the error that reading each such key throws.
	Unsupported map[string]string `json:"unsupported"`
}

// settingsOf fails while a required setting has no value.
func (l *Library) settingsOf(found installed) (scriptSettings, []Secret, error) {
	current := scriptSettings{Values: settingValues{}, Unsupported: map[string]string{}}
	declared, err := found.folder.Settings()
	if err != nil || len(declared) == 0 {
		return current, nil, err
	}
	saved, err := stored.Read[settingValues](l.valuesFile(found.Name))
	if err != nil {
		return current, nil, err
	}
	for _, setting := range declared {
		if err := current.add(found.Name, setting, saved[setting.Key]); err != nil {
			return current, nil, err
		}
	}
	network, err := stored.Read[Network](l.networkFile(found.Name))
	if err != nil {
		return current, nil, err
	}
	secrets := l.secretsOf(found.Name, declared, network)
	for _, secret := range secrets {
		switch {
		case secret.IsSet:
			current.Secrets = append(current.Secrets, secret.Key)
		case secret.Required:
			return current, nil, fmt.Errorf("the package %s needs its secret setting %s. The user can enter it under Tools "+
				"in the backlog-mcp app, and should not paste it into the conversation", found.Name, secret.Key)
		}
	}
	return current, secrets, nil
}

// add gives a setting that is not secret its saved value, or else its default.
func (s scriptSettings) add(name string, setting pack.Setting, saved json.RawMessage) error {
	remedy := fmt.Sprintf("The user can set it under Tools in the backlog-mcp app, or with `backlog-mcp tools set %s %s=VALUE`",
		name, setting.Key)
	switch {
	case setting.IsSecret():
	case setting.Unsupported() != "":
		s.Unsupported[setting.Key] = setting.Unsupported()
	case saved != nil:
		fitted, err := fitSetting(setting, saved)
		if err != nil {
			return fmt.Errorf("a saved setting no longer fits the package: %w. %s", err, remedy)
		}
		s.Values[setting.Key] = fitted
	case setting.Default != nil:
		s.Values[setting.Key] = setting.Default
	case setting.Required:
		return fmt.Errorf("the package %s needs its setting %s. %s", name, setting.Key, remedy)
	}
	return nil
}
