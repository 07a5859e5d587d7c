package backlog

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Space is a Backlog installation.
type Space struct {
	Key        string `json:"spaceKey"`
	Name       string `json:"name"`
	Language   string `json:"lang"`
	Timezone   string `json:"timezone"`
	TextFormat string `json:"textFormattingRule"`
}

// zonedSpace loads the zone once, with the cached reply.
type zonedSpace struct {
	Space
	zone *time.Location
}

func (z *zonedSpace) UnmarshalJSON(data []byte) (err error) {
	if z.Space, err = filled(decode[Space](reply{body: data})); err == nil {
		z.zone, err = time.LoadLocation(z.Timezone)
	}
	return err
}

// Space returns the space's name and defaults.
func (s *Session) Space(ctx context.Context) (Space, error) {
	space, err := cached[zonedSpace](ctx, s, "/space", false)
	return space.Space, err
}

// Zone returns the space's time zone.
func (s *Session) Zone(ctx context.Context) (*time.Location, error) {
	space, err := cached[zonedSpace](ctx, s, "/space", false)
	return space.zone, err
}

// PrefetchZone starts fetching the zone, so that it travels with other requests.
func (s *Session) PrefetchZone(ctx context.Context) { go func() { _, _ = s.Zone(ctx) }() }

// User is a person in the space.
type User struct {
	ID    int64  `json:"id"`
	Login string `json:"userId"`
	Name  string `json:"name"`
	Role  int    `json:"roleType"`
	Email string `json:"mailAddress"`
}

// AdministratorRole is the Role of those who administer the space.
const AdministratorRole = 1

// Identity implements Named.
func (u User) Identity() (int64, string) { return u.ID, u.Name }

func (u User) aliases() []string {
	parts := strings.Fields(Tidy(u.Name))
	slices.Reverse(parts)
	// Japanese names are given in either order.
	return []string{u.Login, u.Email, "@" + u.Name, "@" + cmp.Or(u.Login, u.Name), strings.Join(parts, " ")}
}

// IsMe reports whether text stands for the key's owner.
func IsMe(text string) bool {
	return slices.Contains([]string{"me", "@me", "myself", "自分", "私"}, Fold(text))
}

// Myself returns the key's owner.
func (s *Session) Myself(ctx context.Context) (User, error) {
	return filled(cached[User](ctx, s, "/users/myself", false))
}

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
