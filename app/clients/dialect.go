package clients

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"backlog-mcp/app/clients/inplace"
	"backlog-mcp/settings"
)

// dialect is how one client spells a server's entry.
type dialect struct {
	toml                bool
	parent              string // the key that holds the servers
	stdioType, httpType string // the value of "type", if it has one
	url                 string // the key of the address; "" if it cannot use HTTP
	headers, env        string // the keys, where they are not "headers" and "env"
	commandList         bool   // "command" holds the arguments too
	noOAuth             bool   // without "oauth": false, a refused token starts a browser login
	forward             []string
}

func (d dialect) format() inplace.Format {
	if d.toml {
		return inplace.TOML{}
	}
	return inplace.JSON{}
}

// add writes a new entry.
func (d dialect) add(text []byte, e Entry) ([]byte, error) {
	return d.format().Set(text, []string{d.parent, ServerName}, d.fields(e, server{}))
}

// fields returns the fields that we write. The user's flags and URL parameters carry over from now, the present entry.
func (d dialect) fields(e Entry, now server) inplace.Object {
	e.KeepPackages = e.KeepPackages && now.fields != nil
	wanted, changed := now.options().with(e)
	var fields inplace.Object
	put := func(name string, value any) { fields = append(fields, inplace.Field{Name: name, Value: value}) }
	if e.HTTP {
		if d.httpType != "" {
			put("type", d.httpType)
		}
		put(d.url, wanted.address(e.Port))
		if d.noOAuth {
			put("oauth", false)
		}
		if !now.tokenElsewhere() {
			put(cmp.Or(d.headers, "headers"), inplace.Object{{Name: "Authorization", Value: bearer(e.Token)}})
		}
		return fields
	}
	args := wanted.arguments()
	if !changed && len(now.args) > 0 {
		args = now.args
	}
	if d.stdioType != "" {
		put("type", d.stdioType)
	}
	if d.commandList {
		put("command", append([]string{e.Command}, args...))
	} else {
		put("command", e.Command)
		put("args", args)
	}
	if e.Home != "" {
		put(cmp.Or(d.env, "env"), inplace.Object{{Name: settings.HomeVariable, Value: e.Home}})
	}
	if len(d.forward) > 0 && now.fields["env_vars"] == nil {
		put("env_vars", d.forward)
	}
	return fields
}

// repair brings our own fields of an existing entry up to date, and leaves the user's alone.
func (d dialect) repair(text []byte, e Entry, now server) ([]byte, error) {
	base := []string{d.parent, ServerName}
	if now.nested {
		base = append(base, "transport")
	}
	wanted := d.fields(e, now)
	text, err := d.merge(text, base, wanted, now.fields)
	if err != nil {
		return nil, err
	}
	for _, path := range d.obsolete(e, now, wanted) {
		text, err = d.format().Remove(text, slices.Concat(base, path))
		if err != nil {
			return nil, err
		}
	}
	if now.nested && !e.HTTP && now.isHTTP() { // the nested form needs a type in both transports
		return d.format().Set(text, append(base, "type"), "stdio")
	}
	return text, nil
}

func (d dialect) merge(text []byte, base []string, wanted inplace.Object, now map[string]any) (_ []byte, err error) {
	for _, field := range wanted {
		name := field.Name
		if name == "Authorization" { // header names ignore case
			for present := range now {
				if strings.EqualFold(present, name) {
					name = present
				}
			}
		}
		path := append(slices.Clone(base), name)
		inner, isObject := field.Value.(inplace.Object)
		if present, ok := now[name].(map[string]any); ok && isObject {
			text, err = d.merge(text, path, inner, present)
		} else if !sameJSON(now[name], field.Value) {
			text, err = d.format().Set(text, path, field.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}

// obsolete lists the fields that must go. Codex refuses its whole file if an entry mixes the two transports.
func (d dialect) obsolete(e Entry, now server, wanted inplace.Object) [][]string {
	names := []string{"url", "serverUrl", "httpUrl"}
	switch {
	case e.HTTP && !now.isHTTP():
		names = append(names, "type", "command", "args", "cwd", "env", "environment", "env_vars")
	case !e.HTTP && now.isHTTP():
		names = append(names, "type", "oauth", "headers", "http_headers", "env_http_headers", "bearer_token_env_var")
	case d.commandList:
		names = append(names, "args")
	}
	var paths [][]string
	for _, name := range names {
		_, present := now.fields[name]
		if present && !slices.ContainsFunc(wanted, func(f inplace.Field) bool { return f.Name == name }) {
			paths = append(paths, []string{name})
		}
	}
	if _, present := now.env[settings.HomeVariable]; present && !e.HTTP && e.Home == "" {
		path := []string{cmp.Or(d.env, "env"), settings.HomeVariable}
		if len(now.env) == 1 {
			path = path[:1]
		}
		paths = append(paths, path)
	}
	return paths
}

func sameJSON(a, b any) bool {
	first, err1 := json.Marshal(a)
	second, err2 := json.Marshal(b)
	return err1 == nil && err2 == nil && string(first) == string(second)
}

// verify reads an edited text back, and refuses it unless everything but the named entries means what it did.
func (d dialect) verify(before, after []byte, names ...string) error {
	var others [2]map[string]any
	for i, text := range [][]byte{before, after} {
		document, err := d.format().Decode(text)
		if err != nil {
			return errUnsafeEdit
		}
		servers := table(document, d.parent)
		maps.DeleteFunc(servers, func(name string, _ any) bool { return slices.Contains(names, name) })
		if len(servers) == 0 {
			delete(document, d.parent)
		}
		others[i] = document
	}
	if !reflect.DeepEqual(others[0], others[1]) {
		return errUnsafeEdit
	}
	return nil
}

var errUnsafeEdit = errors.New("it is laid out in a way that cannot be edited safely")
