package settings

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// The environment variables that users may set.
const (
	HomeVariable     = "BACKLOG_MCP_HOME"
	URLVariable      = "BACKLOG_BASE_URL"
	DomainVariable   = "BACKLOG_DOMAIN"
	KeyVariable      = "BACKLOG_API_KEY"
	AccessVariable   = "BACKLOG_MCP_ACCESS"
	ProjectsVariable = "BACKLOG_MCP_PROJECTS"
	IndexVariable    = "BACKLOG_MCP_INDEX"
	TokenVariable    = "BACKLOG_MCP_TOKEN"
)

// Environment is what the variables say about the space and its access.
type Environment struct {
	// Address and APIKey are both set or both empty.
	Address, APIKey string
	// Level is nil when the variable is not set.
	Level *Level
	// Projects are the only project keys to show; empty shows all.
	Projects []string
	// Index keeps a local index of the space at Address.
	Index bool
}

// Environment reads the variables.
func (s *Store) Environment() (Environment, error) {
	env := Environment{
		Address:  cmp.Or(tidy(s.getenv(URLVariable)), tidy(s.getenv(DomainVariable))),
		APIKey:   tidy(s.getenv(KeyVariable)),
		Projects: SplitList(strings.ToUpper(s.getenv(ProjectsVariable))),
	}
	if (env.Address == "") != (env.APIKey == "") {
		return Environment{}, fmt.Errorf("only one of %s (or %s) and %s is set; set both, or neither to use the stored spaces",
			URLVariable, DomainVariable, KeyVariable)
	}
	if text := tidy(s.getenv(AccessVariable)); text != "" {
		level, err := ParseLevel(text)
		if err != nil {
			return Environment{}, fmt.Errorf("%s: %w", AccessVariable, err)
		}
		env.Level = &level
	}
	switch value := strings.ToLower(tidy(s.getenv(IndexVariable))); value {
	case "on", "true", "1":
		env.Index = true
	case "", "off", "false", "0":
	default:
		return Environment{}, fmt.Errorf("%s: %q is neither on nor off", IndexVariable, value)
	}
	return env, nil
}

// Getenv reads a variable whose name is not fixed, such as that of a custom tool's secret.
func (s *Store) Getenv(name string) string { return s.getenv(name) }

// SplitList splits names that are separated by commas or spaces of any width.
func SplitList(text string) []string {
	return strings.FieldsFunc(tidy(text), func(r rune) bool { return r == ',' || r == '、' || unicode.IsSpace(r) })
}
