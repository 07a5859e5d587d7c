package demo

import (
	"encoding/json"
	"slices"
	"time"
)

// space holds all the content. Entities are stored in the shape that the API
// sends; their unexported fields are what Backlog keeps to itself.
type space struct {
	baseURL  string
	zone     *time.Location
	created  stamp
	lastIDs  map[int64]int64 // by the start of the kind's range
	users    []*user
	teams    []*team
	projects []*project

	priorities, resolutions []*named
	issues                  []*issue
	wikis                   []*wiki
	documents               []*document
	pullRequests            []*pullRequest
	watchings               []*watching
	stars                   []*star
	activities              []*activity
	notifications           []*notification
	uploads                 []*attachment // not yet attached
	storedBytes             int

	issuesByID map[int64]*issue
	lastSearch searchCache
	quirks     Quirks
	feedLength int // 0 while the content is seeded, which is not in order of time
}

func (s *space) newID(kind int64) ident {
	s.lastIDs[kind] = max(s.lastIDs[kind], kind) + 1
	return ident{s.lastIDs[kind]}
}

// stamp is a UTC timestamp, which sorts as text.
type stamp string

func stampOf(t time.Time) stamp { return stamp(t.UTC().Format(time.RFC3339)) }

// nullable is text that is sent as null when empty.
type nullable string

func (n nullable) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(n))
}

// date drops the time of day from a calendar date.
func (n nullable) date() string { return string(n[:min(len(n), len(time.DateOnly))]) }

type audit struct {
	CreatedUser *user `json:"createdUser"`
	Created     stamp `json:"created"`
	UpdatedUser *user `json:"updatedUser"`
	Updated     stamp `json:"updated"`
}

// named is an entity that is only an id and a name.
type named struct {
	ident
	Name string `json:"name"`
}

func (n named) label() string { return n.Name }

func newNamed(id int64, name string) *named { return &named{ident{id}, name} }

const (
	roleAdministrator = 1
	roleMember        = 2
)

type user struct {
	named
	UserID        nullable      `json:"userId"`
	RoleType      int           `json:"roleType"`
	Lang          nullable      `json:"lang"`
	MailAddress   nullable      `json:"mailAddress"`
	NulabAccount  *nulabAccount `json:"nulabAccount"`
	Keyword       nullable      `json:"keyword"`
	LastLoginTime nullable      `json:"lastLoginTime"`
}

type nulabAccount struct {
	NulabID  string `json:"nulabId"`
	Name     string `json:"name"`
	UniqueID string `json:"uniqueId"`
}

type team struct {
	named
	Members      []*user `json:"members"`
	DisplayOrder *int    `json:"displayOrder"`
	audit
}

func (s *space) userByID(id int64) *user { return lookUp(s.users, id, "user") }

func (c *call) getSpace() any {
	return object{
		"spaceKey": "demo", "name": SpaceName, "ownerId": AdminID, "lang": "en", "timezone": TimeZone,
		"reportSendTime": "08:00:00", "textFormattingRule": "markdown", "created": c.created, "updated": c.created,
	}
}

func (c *call) getSpaceNotice() any {
	return object{"content": "This is a demo space. Changes last until the program ends.", "updated": c.created}
}

func (c *call) getLicence() any {
	licence := object{
		"licenceTypeId": 51, "startedOn": c.created, "limitDate": nil, "storageLimit": maxStoredBytes,
		"attachmentLimit": 0, "attachmentLimitPerFile": maxFileBytes, "attachmentNumLimit": maxAttachments,
		"wikiAttachmentLimitPerFile": maxFileBytes, "wikiAttachmentNumLimit": maxAttachments,
		"pullRequestAttachmentLimitPerFile": maxFileBytes, "pullRequestAttachmentNumLimit": maxAttachments,
		"attributeLimit": 100, "commentLimit": 0, "componentLimit": 0, "issueLimit": 0, "projectLimit": 0,
		"remoteAddressLimit": 50, "userLimit": 0, "versionLimit": 0,
	}
	for _, feature := range []string{
		"active", "attribute", "burndown", "fileSharing", "gantt", "git", "nulabAccount", "parentChildIssue",
		"grandchildIssueEnabled", "postIssueByMail", "remoteAddress", "subversion", "subversionExternal", "wikiAttachment",
	} {
		licence[feature] = true
	}
	return licence
}

func (c *call) getMyself() any { return c.caller }

func (c *call) pathUser() *user { return c.userByID(c.argID("user")) }

func (c *call) getUser() any { return c.pathUser() }

func (c *call) getUsers() any {
	if !slices.ContainsFunc(c.projects, c.administers) {
		panic(forbidden())
	}
	return c.users
}

func (c *call) getTeams() any { return offsetPage(c, c.teams) }

func (c *call) getTeam() any { return lookUp(c.teams, c.argID("team"), "team") }
