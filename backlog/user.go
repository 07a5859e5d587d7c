package backlog

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
)

// User is a person in the space.
type User struct {
	ID    int64  `json:"id"`
	Login string `json:"userId"`
	Name  string `json:"name"`
	Role  int    `json:"roleType"`
	Email string `json:"mailAddress"`
	// Language is empty for someone who follows the space's.
	Language string `json:"lang"`
}

// AdministratorRole is the Role of those who administer the space.
const AdministratorRole = 1

// Identity implements Named.
func (u User) Identity() (int64, string) { return u.ID, u.Name }

func (u User) aliases() []string {
	parts := strings.Fields(text.Tidy(u.Name))
	slices.Reverse(parts)
	// Japanese names are given in either order.
	return []string{u.Login, u.Email, "@" + u.Name, "@" + cmp.Or(u.Login, u.Name), strings.Join(parts, " ")}
}

// IsMe reports whether text stands for the key's owner.
func IsMe(typed string) bool {
	return slices.Contains([]string{"me", "@me", "myself", "自分", "私"}, text.Fold(typed))
}

// Myself returns the key's owner.
func (s *Session) Myself(ctx context.Context) (User, error) {
	return filled(cached[User](ctx, s, "/users/myself", false))
}

// PrefetchMyself starts fetching the key's owner, so that it travels with other requests.
func (s *Session) PrefetchMyself(ctx context.Context) { safe.Go(func() { _, _ = s.Myself(ctx) }) }

// Users lists the whole space. Only administrators may; others use Members.
func (s *Session) Users() Lookup[User] {
	return Lookup[User]{session: s, path: "/users", what: "user"}
}

// Member finds a person by name among a project's members, or the key's owner as "me".
func (s *Session) Member(ctx context.Context, projectKey, text string) (User, error) {
	if IsMe(text) {
		return s.Myself(ctx)
	}
	return s.Members(projectKey).Find(ctx, text)
}

// CountStars counts the stars that a user received. The query takes since and until.
// It counts across all projects, so it is refused while any is hidden.
func (s *Session) CountStars(ctx context.Context, userID int64, query url.Values) (int, error) {
	return s.countAcrossProjects(ctx, Path("/users/%s/stars/count", userID), query)
}

// CheckKey asks Backlog, never the cache, who owns the key.
func (s *Session) CheckKey(ctx context.Context) (User, error) {
	user, err := cached[User](ctx, s, "/users/myself", true)
	if err == nil && user.ID == 0 {
		err = Errorf(BadReply, "%s does not answer as Backlog does. Check the address.", s.URL())
	}
	return user, err
}

// withoutHonorific returns a folded name without its "@", "Mr." or "さん".
func withoutHonorific(typed string) string {
	name := text.Fold(typed)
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

// PeopleCalled returns the people among items whose given or family name, or
// else whose whole name, is text without its honorific.
func PeopleCalled[T Named](items []T, typed string) []T {
	name := withoutHonorific(typed)
	var sure, possible []T
	for _, item := range items {
		user, isPerson := any(item).(User)
		if !isPerson || name == "" {
			return nil
		}
		switch parts := strings.Fields(text.Tidy(user.Name)); {
		case slices.ContainsFunc(parts, func(part string) bool { return text.Fold(part) == name }):
			sure = append(sure, item)
		case len(parts) == 1 && name[0] >= utf8.RuneSelf && strings.Contains(text.Fold(user.Name), name):
			// A Japanese name without a space does not show where its parts end.
			possible = append(possible, item)
		}
	}
	if len(sure) == 0 {
		return Matches(items, name)
	}
	return slices.Concat(sure, possible)
}
