package script

import (
	"errors"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/refusal"
)

// errorKind is the word that a script reads as error.kind.
func errorKind(err error) string {
	kind := backlog.KindOf(err)
	refused, isRefusal := errors.AsType[*refusal.Error](err)
	switch {
	case kind == backlog.Hidden:
		// A script must not learn that a hidden project exists.
		return string(backlog.NotFound)
	case errors.Is(err, backlog.ErrUnknownName):
		return "unknown_name"
	case isRefusal:
		return string(refused.Reason)
	}
	return string(kind)
}
