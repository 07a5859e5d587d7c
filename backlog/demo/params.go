package demo

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

func (c *call) has(name string) bool { return c.params.Has(name) }

func (c *call) text(name string) string { return c.params.Get(name) }

func (c *call) limitedText(name string, limit int) string {
	text := c.text(name)
	if utf8.RuneCountInString(text) > limit {
		panic(invalid("error.maxLength : %s (%d)", name, limit))
	}
	return text
}

func parseID(name, text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		panic(badParameter(name))
	}
	return id
}

func formatID(id int64) string { return strconv.FormatInt(id, 10) }

func (c *call) id(name string) int64 { return parseID(name, c.text(name)) }

func (c *call) argID(name string) int64 { return parseID(name, c.arg(name)) }

func (c *call) idOr(name string, fallback int64) int64 {
	if c.text(name) == "" {
		return fallback
	}
	return c.id(name)
}

// ids skips empty elements, which is how a list is cleared.
func (c *call) ids(name string) []int64 {
	var ids []int64
	for _, text := range c.params[name] {
		if text != "" {
			ids = append(ids, parseID(name, text))
		}
	}
	return ids
}

func (c *call) between(name string, low, high, fallback int64) int {
	n := c.idOr(name, fallback)
	if n < low || n > high {
		panic(badParameter(name))
	}
	return int(n)
}

// oneOf returns the first choice when the parameter is not given.
func (c *call) oneOf(name string, choices ...string) string {
	if c.text(name) == "" {
		return choices[0]
	}
	if !slices.Contains(choices, c.text(name)) {
		panic(badParameter(name))
	}
	return c.text(name)
}

func (c *call) flag(name string) bool { return c.oneOf(name, "false", "true") == "true" }

// admits applies an optional boolean filter.
func (c *call) admits(name string, value bool) bool { return !c.has(name) || c.flag(name) == value }

// number is rounded to two places, and nil when empty.
func (c *call) number(name string) *float64 {
	if c.text(name) == "" {
		return nil
	}
	n, err := strconv.ParseFloat(c.text(name), 64)
	if err != nil || math.IsNaN(n) || math.Abs(n) > 1e15 {
		panic(badParameter(name))
	}
	return new(math.Round(n*100) / 100)
}

// day is a calendar date in the form that replies use, and "" when empty.
func (c *call) day(name string) nullable {
	if c.text(name) == "" {
		return ""
	}
	day, err := time.Parse(time.DateOnly, c.text(name))
	if err != nil {
		panic(badParameter(name))
	}
	return nullable(stampOf(day))
}

// period tests timestamps against two inclusive days in the space's zone.
func (c *call) period(sinceName, untilName string) func(stamp) bool {
	zone, lastDay := c.zone, 1
	if c.quirks.DaysInUTC {
		zone = time.UTC
	}
	if c.quirks.UntilExcludesDay {
		lastDay = 0
	}
	midnight := func(name string, daysLater int) stamp {
		if c.day(name) == "" {
			return ""
		}
		day, _ := time.ParseInLocation(time.DateOnly, c.text(name), zone)
		return stampOf(day.AddDate(0, 0, daysLater))
	}
	start, end := midnight(sinceName, 0), midnight(untilName, lastDay)
	return func(t stamp) bool { return t >= start && (end == "" || t < end) }
}

// keywordMatcher wants every word of the keyword in one text or another.
func keywordMatcher(keyword string) func(texts ...string) bool {
	words := strings.Fields(strings.ToLower(keyword))
	return func(texts ...string) bool {
		for _, word := range words {
			caseless := word == strings.ToUpper(word)
			if !slices.ContainsFunc(texts, func(text string) bool {
				return strings.Contains(text, word) || !caseless && strings.Contains(strings.ToLower(text), word)
			}) {
				return false
			}
		}
		return true
	}
}
