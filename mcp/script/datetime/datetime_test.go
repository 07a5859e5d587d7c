package datetime

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func tokyo() *time.Location { return time.FixedZone("JST", 9*60*60) }

func TestFormat(t *testing.T) {
	moment := time.Date(2027, 3, 4, 0, 6, 7, 89e6, tokyo())
	for pattern, want := range map[string]string{
		"yyyy-MM-dd'T'HH:mm:ss.SSSXXX": "2027-03-04T00:06:07.089+09:00",
		"yy/M/d h:mm a Z":              "27/3/4 12:06 AM +0900",
		"yyyy年M月d日 2006 'Jan' ''":      "2027年3月4日 2006 Jan '",
		"EEEE, MMMM d 'o''clock' z":    "Thursday, March 4 o'clock JST",
	} {
		if got, err := Format(moment, pattern); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", pattern, got, err, want)
		}
	}
	if _, err := Format(moment, "yyyy-QQ"); err == nil || !strings.Contains(err.Error(), "letter Q") {
		t.Errorf("got %v", err)
	}
}

func TestParse(t *testing.T) {
	now := time.Date(2027, 3, 4, 5, 6, 0, 0, tokyo())
	for _, c := range []struct{ text, pattern, want string }{
		{"２０２７年３月４日", "yyyy年MM月dd日", "2027-03-04T00:00:00+09:00"},
		{"4 mar 2027 1:02 pm", "d MMM yyyy h:mm a", "2027-03-04T13:02:00+09:00"},
		{"2027-03-04T01:02:03.5Z", "", "2027-03-04T01:02:03.5Z"},
		{"2027-03-04 01:02-0530", "", "2027-03-04T01:02:00-05:30"},
		{"明日", "", "2027-03-05T00:00:00+09:00"},
		{"2027-02-30", "yyyy-MM-dd", ""},
		{"2027-03-04 extra", "yyyy-MM-dd", ""},
		{"2027 EST", "yyyy z", ""},
		{"03/04/2027", "", ""},
	} {
		var patterns []string
		if c.pattern != "" {
			patterns = []string{c.pattern}
		}
		got, err := Parse(c.text, patterns, now)
		if (err != nil) != (c.want == "") || err == nil && got.Format(time.RFC3339Nano) != c.want {
			t.Errorf("%q as %q gave %v, %v; want %q", c.text, c.pattern, got, err, c.want)
		}
	}
}

func TestParseReadsWhatFormatWrites(t *testing.T) {
	patterns := []string{"yyyyMMddHHmmssSSS", "d.M.yyyy H:m:s.SSS", "EEE, MMMM d yyyy 'at' hh:mm:ss.SSS a XXX", "yyyy年M月d日(EEEE) H時m分s秒SSS Z"}
	rapid.Check(t, func(t *rapid.T) {
		moment := time.UnixMilli(rapid.Int64Range(0, 4e12).Draw(t, "time")).In(tokyo())
		pattern := rapid.SampledFrom(patterns).Draw(t, "pattern")
		text, _ := Format(moment, pattern)
		if got, err := Parse(text, []string{pattern}, moment); err != nil || !got.Equal(moment) {
			t.Fatalf("%q gave %v, %v", text, got, err)
		}
	})
}
