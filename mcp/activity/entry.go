// Package activity keeps the log of tool calls that all processes share,
// and when each client was last seen.
package activity

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"backlog-mcp/backlog/text"
)

// Outcome says how a call ended, or that it has not yet.
type Outcome string

// The outcomes of a call.
const (
	Running   Outcome = "running"
	OK        Outcome = "ok"
	Error     Outcome = "error"
	Refused   Outcome = "refused" // by the switch or the access level
	Denied    Outcome = "denied"  // the user's approval was needed and not given
	Cancelled Outcome = "cancelled"
	// Waiting is a call whose proposal outlasts it. A later line with the same id says what became of it.
	Waiting Outcome = "waiting"
)

// ReasonInBackground marks a Waiting call whose changes are being made.
const ReasonInBackground = "running"

// ReasonInterrupted marks a call whose process ended before the call did.
const ReasonInterrupted = "interrupted"

// Entry is one call, or one change of access. It holds no API key, and no description, comment or page text.
type Entry struct {
	ID        string        `json:"id"`
	Time      time.Time     `json:"time"` // when the call started
	Client    string        `json:"client"`
	Transport string        `json:"transport,omitempty"`
	Tool      string        `json:"tool"`
	Space     string        `json:"space,omitempty"`
	Target    string        `json:"target,omitempty"`
	Targets   []string      `json:"targets,omitempty"` // all that Target stands for, if it is several
	Outcome   Outcome       `json:"outcome"`
	Reason    string        `json:"reason,omitempty"` // a short code such as "off" or "not_found"
	Duration  time.Duration `json:"duration_ns,omitempty"`
	Requests  int           `json:"requests,omitempty"`
	Writes    int           `json:"writes,omitempty"`
	Bytes     int           `json:"bytes,omitempty"`
	Undoable  bool          `json:"undoable,omitempty"`
	Undoes    string        `json:"undoes,omitempty"` // the call that this one took back
	Demo      bool          `json:"demo,omitempty"`
	Rate      *Rate         `json:"rate,omitempty"`

	// Arguments are those of a read. What a write was asked is in its change record.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Found is how many things a search or list has, on all its pages.
	Found *int `json:"found,omitempty"`
	// Returned has the keys and the page names in the result.
	Returned []string `json:"returned,omitempty"`
	// Page and URL are those of the wiki page or document that the call read or wrote.
	Page string `json:"page,omitempty"`
	URL  string `json:"url,omitempty"`

	Access []AccessChange `json:"access,omitempty"`
	// Origins counts a custom tool's requests to each server other than Backlog.
	Origins map[string]int `json:"origins,omitempty"`
}

// SetTargets says which keys and ids the call is about. Target gets the short form, as in "APP-4 +6".
func (e *Entry) SetTargets(targets []string) {
	e.Target, e.Targets = "", nil
	if len(targets) > 0 {
		e.Target = targets[0]
	}
	if len(targets) < 2 {
		return
	}
	e.Target += fmt.Sprintf(" +%d", len(targets)-1)
	size := 0
	for _, target := range targets {
		size += len(target)
		if size > maxTargetBytes {
			break
		}
		e.Targets = append(e.Targets, target)
	}
}

// maxTargetBytes holds the keys of the largest batch.
const maxTargetBytes = 20_000

// AllTargets lists every target, with an ellipsis if the log has only the first of them.
func (e Entry) AllTargets() string {
	all := strings.Join(e.Targets, ", ")
	if all != "" && !strings.HasSuffix(e.Target, fmt.Sprintf(" +%d", len(e.Targets)-1)) {
		all += ", …"
	}
	return cmp.Or(all, e.Target)
}

// Rate is what was left of one of Backlog's rate limits after a call.
type Rate struct {
	Bucket    string    `json:"bucket"`
	Remaining int       `json:"remaining"`
	Limit     int       `json:"limit"`
	Reset     time.Time `json:"reset,omitzero"`
}

const (
	idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz" // without the look-alikes i, l, o and u
	idLength   = 10
)

// NewID returns a random call id that is easy to type.
func NewID() string {
	id := make([]byte, idLength)
	rand.Read(id)
	for i, b := range id {
		id[i] = idAlphabet[int(b)%len(idAlphabet)]
	}
	return string(id)
}

// NormalizeID returns an id as the log spells it, whatever its case, width and surrounding spaces.
func NormalizeID(typed string) string {
	return strings.ToLower(width.Fold.String(strings.TrimSpace(typed)))
}

// Printable makes untrusted text safe for one line of a terminal or label:
// line breaks become spaces, and control and direction characters become U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// maxFieldLength, in characters, keeps a client from filling the log with one name.
const maxFieldLength = 200

func clip(typed string) string { return text.Shorten(typed, maxFieldLength) }
