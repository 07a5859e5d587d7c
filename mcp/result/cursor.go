package result

import (
	"hash/crc32"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Cursor packs positions, none negative, into a short `next`. scope names what
// is being paged, such as a search's query, so that the cursor fits nothing else.
func Cursor(scope string, positions ...int64) string {
	var body string
	for _, position := range positions {
		body += strconv.FormatInt(position, 10) + "."
	}
	return body + "c" + strconv.Itoa(int(crc32.ChecksumIEEE([]byte(scope+"\x00"+body))%1_000_000))
}

// ReadCursor unpacks what Cursor made for the same scope. An empty cursor
// leaves the positions alone.
func ReadCursor(cursor, scope string, positions ...*int64) error {
	cursor = text.Tidy(cursor)
	if cursor == "" {
		return nil
	}
	parts := strings.SplitN(cursor, ".", len(positions)+1)
	values := make([]int64, len(parts)-1)
	for i := range values {
		value, _ := strconv.ParseUint(parts[i], 10, 63)
		values[i] = int64(value)
	}
	if len(values) != len(positions) || Cursor(scope, values...) != cursor {
		return backlog.Errorf(backlog.BadInput,
			"That cursor does not continue this request, or what it continues has changed. "+
				"Pass `next` with the same arguments as before, or start again without a cursor.")
	}
	for i, position := range positions {
		*position = values[i]
	}
	return nil
}
