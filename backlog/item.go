package backlog

import (
	"context"
	"net/url"
	"reflect"
)

// getItem is get for one record.
func getItem[T any](ctx context.Context, s *Session, path string, query url.Values) (T, error) {
	return filled(get[T](ctx, s, path, query))
}

// filled refuses a record with none of its fields, which is what any other JSON object decodes to.
func filled[T any](record T, err error) (T, error) {
	if err == nil && reflect.ValueOf(record).IsZero() {
		err = Errorf(BadReply, "The reply is not the JSON that Backlog sends: the record is empty. Check the space's address, and whether a proxy is in the way.")
	}
	return record, err
}
