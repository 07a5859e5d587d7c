package sandbox

import (
	"fmt"
	"time"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/script/datetime"
)

// zones are the time zones that a script has used, by name.
type zones map[string]*time.Location

func (z zones) named(name string) (*time.Location, error) {
	if z[name] == nil {
		zone, err := time.LoadLocation(name)
		if err != nil {
			return nil, fmt.Errorf("%q is not a time zone. Use a name such as Asia/Tokyo or UTC", text.Shorten(name, 60))
		}
		z[name] = zone
	}
	return z[name], nil
}

func (z zones) formatTime(milliseconds int64, pattern, zoneName string) (string, error) {
	zone, err := z.named(zoneName)
	if err != nil {
		return "", err
	}
	return datetime.Format(time.UnixMilli(milliseconds).In(zone), pattern)
}

func (z zones) parseTime(text string, patterns []string, zoneName string) (milliseconds int64, err error) {
	zone, err := z.named(zoneName)
	if err != nil {
		return 0, err
	}
	moment, err := datetime.Parse(text, patterns, time.Now().In(zone))
	return moment.UnixMilli(), err
}
