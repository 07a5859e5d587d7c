package backlog

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// withoutHonorific returns a folded name without its "@", "Mr." or "さん".
func withoutHonorific(text string) string {
	name := Fold(text)
	for _, prefix := range []string{"@", "mr.", "ms.", "mrs.", "dr."} {
		name = strings.TrimPrefix(name, prefix)
	}
	for _, suffix := range []string{"さん", "さま", "様", "くん", "君", "ちゃん", "氏", "殿", "-san", "-sama", "-kun"} {
		if bare, found := strings.CutSuffix(name, suffix); found && bare != "" {
			return bare
		}
	}
	return name
}

// peopleCalled returns the people among items whose given or family name, or
// else whose whole name, is text without its honorific.
func peopleCalled[T Named](items []T, text string) []T {
	name := withoutHonorific(text)
	var sure, possible []T
	for _, item := range items {
		user, isPerson := any(item).(User)
		if !isPerson || name == "" {
			return nil
		}
		switch parts := strings.Fields(Tidy(user.Name)); {
		case slices.ContainsFunc(parts, func(part string) bool { return Fold(part) == name }):
			sure = append(sure, item)
		case len(parts) == 1 && name[0] >= utf8.RuneSelf && strings.Contains(Fold(user.Name), name):
			// A Japanese name without a space does not show where its parts end.
			possible = append(possible, item)
		}
	}
	if len(sure) == 0 {
		return Matches(items, name)
	}
	return slices.Concat(sure, possible)
}
