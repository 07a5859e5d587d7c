package backlog

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
)

// maxReplyRecords bounds memory, since an empty record decodes to a whole struct.
const maxReplyRecords = 250_000

// identifyingFields tell what a record is and which project it belongs to, so none is shown without them.
var identifyingFields = []string{"id", "projectId", "projectKey", "project", "issueKey", "issue", "pullRequest"}

// decode reads a reply, and fails if any part of it is not as Backlog documents it.
func decode[T any](got reply) (none T, err error) {
	value, unreadable, err := decodeLeniently[T](got)
	if err == nil && len(unreadable) > 0 {
		return none, unreadableError(unreadable)
	}
	return value, err
}

// decodeLeniently leaves out the fields of an unexpected type, and names them.
func decodeLeniently[T any](got reply) (value T, unreadable []string, err error) {
	if tooManyRecords(got.body) {
		return value, nil, Errorf(BadReply,
			"Backlog's reply is over the limit of %d records. Ask for less at once, or open it in Backlog.", maxReplyRecords)
	}
	if !bytes.Equal(got.body, []byte("null")) && json.Unmarshal(got.body, &value) == nil {
		return value, nil, nil
	}
	var kept T
	mended, unreadable := withoutUnreadable(got.body, reflect.TypeFor[T]())
	if len(unreadable) == 0 || json.Unmarshal(mended, &kept) != nil {
		return kept, nil, Errorf(BadReply,
			"The reply is not the JSON that Backlog sends. "+
				"Check the space's address, and whether a proxy or sign-in page is in the way.")
	}
	return kept, unreadable, nil
}

// withoutUnreadable returns a record, or a list of them, without the fields that do not fit its type.
func withoutUnreadable(data []byte, wanted reflect.Type) (mended []byte, unreadable []string) {
	if wanted.Kind() == reflect.Slice {
		var records []json.RawMessage
		_ = json.Unmarshal(data, &records)
		for i, record := range records {
			var lost []string
			records[i], lost = withoutUnreadable(record, wanted.Elem())
			unreadable = append(unreadable, lost...)
		}
		mended, _ = json.Marshal(records)
		return mended, unreadable
	}
	fits := func(data []byte) bool { return json.Unmarshal(data, reflect.New(wanted).Interface()) == nil }
	var fields map[string]json.RawMessage
	if fits(data) || json.Unmarshal(data, &fields) != nil {
		return data, nil
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		alone, _ := json.Marshal(map[string]json.RawMessage{name: fields[name]})
		if !fits(alone) && !slices.Contains(identifyingFields, name) {
			delete(fields, name)
			unreadable = append(unreadable, text.Shorten(name, 40))
		}
	}
	mended, _ = json.Marshal(fields)
	return mended, unreadable
}

// unreadableError names fields and no records, since a record may belong to a hidden project.
func unreadableError(fields []string) *Error {
	names := slices.Compact(slices.Sorted(slices.Values(fields)))
	return Errorf(BadReply, "Backlog sent a value of an unexpected type in: %s.", text.Shorten(strings.Join(names, ", "), 120))
}

// noteUnreadable keeps the fields that a reply lost for the call's warning, or fails if the guard does not allow that.
func (s *Session) noteUnreadable(fields []string) error {
	if len(fields) == 0 {
		return nil
	}
	if !s.guard.SkipsUnreadable {
		return unreadableError(fields)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unreadable = append(s.unreadable, fields...)
	return nil
}

// Unreadable returns a warning about the fields that the call's replies lost, or "".
func (s *Session) Unreadable() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unreadable) == 0 {
		return ""
	}
	return unreadableError(s.unreadable).Message + " There it is shown as empty; Backlog's own page has it."
}

// tooManyRecords counts objects and the nulls in arrays, erring high, without parsing.
func tooManyRecords(body []byte) bool {
	count := func(token string) int { return bytes.Count(body, []byte(token)) }
	return len(body) > 3*maxReplyRecords && count("{")+count("null")-count(":null") > maxReplyRecords
}
