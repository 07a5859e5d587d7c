package clients

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	demoFlag      = "--demo"
	packagesFlag  = "--custom-tool-packages"
	packagesParam = "customToolPackages"
)

// server is any entry of a config file, whichever client's spelling it has.
type server struct {
	fields        map[string]any
	nested        bool // the fields are under "transport", as Cline's command line writes them
	disabled      bool
	command       string
	args          []string
	env           map[string]any
	url           url.URL
	authorization string
}

func readServer(entry any) server {
	fields, _ := entry.(map[string]any)
	s := server{disabled: fields["disabled"] == true || fields["enabled"] == false}
	if transport, ok := fields["transport"].(map[string]any); ok {
		fields, s.nested = transport, true
	}
	s.fields = fields
	line := texts(fields["command"])
	if old, ok := fields["command"].(map[string]any); ok { // Zed's earlier form
		fields, line = old, texts(old["path"])
	}
	if len(line) > 0 {
		s.command, s.args = line[0], slices.Concat(line[1:], texts(fields["args"]))
	}
	s.env = table(fields, "env", "environment")
	written := cmp.Or(asText(fields["url"]), asText(fields["serverUrl"]), asText(fields["httpUrl"]))
	if address, err := url.Parse(written); err == nil {
		s.url = *address
	}
	for name, value := range table(fields, "headers", "http_headers") {
		if strings.EqualFold(name, "Authorization") {
			s.authorization = asText(value)
		}
	}
	return s
}

func asText(value any) string {
	s, _ := value.(string)
	return s
}

func texts(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		list := make([]string, len(value))
		for i, item := range value {
			list[i] = asText(item)
		}
		return list
	}
	return nil
}

func table(fields map[string]any, names ...string) map[string]any {
	for _, name := range names {
		if found, ok := fields[name].(map[string]any); ok {
			return found
		}
	}
	return nil
}

func (s server) isHTTP() bool { return s.command == "" && s.url.Host != "" }

// tokenElsewhere tells whether the user keeps the token in a variable.
func (s server) tokenElsewhere() bool {
	return isReference(s.authorization) || s.fields["bearer_token_env_var"] != nil
}

// looksOurs tells whether the entry starts this program, or has the form of our HTTP entry.
func (s server) looksOurs(executable string) bool {
	if s.isHTTP() {
		local := s.url.Hostname() == "127.0.0.1" || s.url.Hostname() == "localhost"
		hasToken := strings.HasPrefix(s.authorization, "Bearer ") || s.tokenElsewhere()
		return local && s.url.Scheme == "http" && s.url.Path == "/mcp" && hasToken
	}
	name := programName(s.command)
	named := name == programName(executable) || strings.HasPrefix(name, "backlog-mcp") && !strings.HasPrefix(name, nulabProgram)
	return named && slices.Contains(s.args, "stdio")
}

// isOurs is looksOurs, but an HTTP entry must also share the port or the token: other servers listen locally too.
func (s server) isOurs(e Entry) bool {
	sharesToken := e.Token != "" && s.authorization == bearer(e.Token)
	return s.looksOurs(e.Command) && (!s.isHTTP() || s.hasPort(e.Port) || sharesToken)
}

func (s server) hasPort(port int) bool { return s.url.Port() == strconv.Itoa(port) }

func bearer(token string) string { return "Bearer " + token }

func programName(command string) string {
	return strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/")))
}

// options are what an entry asks of the server, as flags or as URL parameters.
type options struct {
	demo     bool
	packages string
	shared   url.Values // set by the user; these exist in both transports
	rest     []string   // the user's other arguments
}

// sharedFlag is a flag and the URL parameter that means the same.
type sharedFlag struct{ flag, param string }

func sharedFlags() []sharedFlag {
	return []sharedFlag{{packagesFlag, packagesParam}, {"--tools", "tools"}, {"--ignore-tools", "ignoreTools"}}
}

func (s server) options() options {
	o := options{shared: s.url.Query()}
	for i := 0; i < len(s.args); i++ {
		name, value, joined := strings.Cut(s.args[i], "=")
		known := slices.IndexFunc(sharedFlags(), func(f sharedFlag) bool { return f.flag == name })
		switch {
		case s.args[i] == "stdio":
		case s.args[i] == demoFlag:
			o.demo = true
		case s.args[i] == "--enable-tool-output-schema":
			o.shared.Set("enableToolOutputSchema", "true")
		case known >= 0 && (joined || i+1 < len(s.args)):
			if !joined {
				i++
				value = s.args[i]
			}
			o.shared.Add(sharedFlags()[known].param, value)
		default:
			o.rest = append(o.rest, s.args[i])
		}
	}
	o.packages = strings.Join(o.shared[packagesParam], ",")
	return o
}

// with gives the options after an entry's own choices are applied, and whether those changed anything.
func (o options) with(e Entry) (options, bool) {
	changed := o.demo != (e.Demo && !e.HTTP)
	o.demo = e.Demo && !e.HTTP
	if packages := strings.Join(e.Packages, ","); packages != o.packages && !e.KeepPackages {
		changed = true
		o.shared.Del(packagesParam)
		if packages != "" {
			o.shared.Set(packagesParam, packages)
		}
	}
	return o, changed
}

func (o options) arguments() []string {
	args := []string{"stdio"}
	if o.demo {
		args = append(args, demoFlag)
	}
	for _, f := range sharedFlags() {
		if o.shared.Has(f.param) {
			args = append(args, f.flag+"="+strings.Join(o.shared[f.param], ","))
		}
	}
	if o.shared.Get("enableToolOutputSchema") == "true" {
		args = append(args, "--enable-tool-output-schema")
	}
	return append(args, o.rest...)
}

func (o options) address(port int) string {
	query := strings.ReplaceAll(o.shared.Encode(), "%2C", ",")
	return (&url.URL{Scheme: "http", Host: "127.0.0.1:" + strconv.Itoa(port), Path: "/mcp", RawQuery: query}).String()
}
