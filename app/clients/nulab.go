package clients

import (
	"maps"
	"slices"
	"strings"
)

const nulabProgram = "backlog-mcp-server"

// NulabSpace is a space whose key a config file holds in plain text.
type NulabSpace struct{ Domain, APIKey string }

// Nulab is an entry for Nulab's own server. Store every one of its Spaces before replacing it.
type Nulab struct {
	Name           string
	Domain, APIKey string       // its first space
	Others         []NulabSpace // the rest, where it serves several
}

// Spaces lists all of the entry's spaces.
func (n *Nulab) Spaces() []NulabSpace {
	return append([]NulabSpace{{n.Domain, n.APIKey}}, n.Others...)
}

// findNulab looks at the entry with our name first, since that one is in our way.
func findNulab(servers map[string]any) *Nulab {
	for _, name := range append([]string{ServerName}, slices.Sorted(maps.Keys(servers))...) {
		s := readServer(servers[name])
		line := s.command + " " + strings.Join(s.args, " ")
		if !strings.Contains(line, nulabProgram) && !strings.HasSuffix(strings.ReplaceAll(line, `\`, "/"), "build/index.js") {
			continue
		}
		if spaces := s.nulabSpaces(); len(spaces) > 0 {
			return &Nulab{Name: name, Domain: spaces[0].Domain, APIKey: spaces[0].APIKey, Others: spaces[1:]}
		}
	}
	return nil
}

// nulabSpaces pairs BACKLOG_[ORG_X_]API_KEY with BACKLOG_[ORG_X_]DOMAIN. It gives none unless it can
// give all, because replacing the entry would lose the others.
func (s server) nulabSpaces() []NulabSpace {
	variables := map[string]string{}
	for name, value := range s.env {
		variables[name] = strings.TrimSpace(asText(value))
	}
	for _, arg := range s.args { // docker run -e NAME=VALUE
		if name, value, ok := strings.Cut(strings.TrimPrefix(arg, "--env="), "="); ok {
			variables[name] = strings.TrimSpace(value)
		}
	}
	var spaces []NulabSpace
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		prefix, isKey := strings.CutSuffix(name, "API_KEY")
		if !isKey || !strings.HasPrefix(name, "BACKLOG_") {
			continue
		}
		space := NulabSpace{variables[prefix+"DOMAIN"], variables[name]}
		if !isLiteral(space.Domain) || !isLiteral(space.APIKey) {
			return nil
		}
		spaces = append(spaces, space)
	}
	return spaces
}

func isLiteral(value string) bool {
	return value != "" && !isReference(value) && !strings.HasPrefix(value, "$")
}
