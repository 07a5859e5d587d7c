package demo_test

import (
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
)

func TestAuthenticationAndRoles(t *testing.T) {
	c := start(t, demo.Options{})
	c.get("/users/myself").want("name", demo.MyName).want("roleType", 2)
	c.as("").get("/users/myself?apiKey="+demo.AdminAPIKey).want("id", demo.AdminID)
	c.as("wrong").get("/users/myself").refused(401, 11, "")
	c.get("/users").refused(403, 5, "")
	c.as(demo.AdminAPIKey).get("/users").want("2.name", demo.ColleagueName)
	c.get("/projects?all=true").want("*.projectKey", "APP|SHOP|SECRET|OLD")
	c.get("/projects?archived=true").want("*.projectKey", "OLD")
	c.get("/issues/HR-1").refused(404, 6, "")
	c.as(demo.AdminAPIKey).get("/issues/HR-1").want("projectId", demo.UnjoinedProjectID)
}

func TestBadReadsAreRefused(t *testing.T) {
	c := start(t, demo.Options{})
	for _, path := range []string{"/issues/", "/statuses", "/issues/APP-3/nothing"} {
		c.get(path).refused(400, 6, "Undefined resource")
	}
	for _, path := range []string{
		"/issues?hasDueDate=true", "/issues?count=101", "/issues?count=0", "/issues?offset=-1", "/issues?sort=key", "/issues?order=up",
		"/issues?projectId[]=APP", "/issues?dueDateSince=2027/03/01", "/issues?parentChild=11", "/documents", "/wikis", "/wikis/Home",
		"/projects/APP/files/metadata/README.txt",
	} {
		c.get(path).refused(400, 7, "")
	}
	for _, path := range []string{"/issues/app-3", "/issues/APP-999", "/projects/NONE", "/wikis/1", "/projects/APP/git/repositories/mobile-app/pullRequests/0"} {
		c.get(path).refused(404, 6, "")
	}
	c.get("/projects/SHOP/git/repositories").refused(403, 5, "featureRestricted")
}

func TestIssueFilters(t *testing.T) {
	c := start(t, demo.Options{})
	severity, points, found := c.field("Severity"), c.field("Story points"), c.field("Found on")
	for query, want := range map[string]string{
		"statusId[]=4": "2|4|16",
		"statusId[]=" + c.idOf("/projects/APP/statuses", demo.CustomStatus): "3|15",
		"assigneeId[]=410001&dueDateUntil=2027-03-09":                       "4|7|11",
		"dueDateSince=2027-03-10&dueDateUntil=2027-03-10":                   "12",
		"resolutionId[]=0":                        "2|4",
		"hasDueDate=false":                        "8|9|10",
		"attachment=true":                         "3",
		"sharedFile=true":                         "3",
		"parentIssueId[]=1010003":                 "4|5|6",
		"parentChild=4":                           "1|3",
		"parentChild=5":                           "4|5|6",
		"keyword=THEFT":                           "3",
		"keyword=mutex+tests":                     "5",
		"updatedSince=2027-03-10":                 "3|11|13|15|17",
		"createdUntil=2027-02-10":                 "1|2",
		severity + "[]=1":                         "3",
		severity + "[0]=1&" + severity + "[1]=2":  "3|7",
		severity + "=1&statusId[]=4":              "2|4|16",
		points + "_min=5&" + points + "_max=7":    "3|14|15",
		found + "_max=2027-02-25":                 "3",
		c.field("Customer") + "=aozora":           "3",
		c.field("Platforms") + "[]=2&unknown=yes": "3|7",
	} {
		if got := c.get("/issues?projectId[]=101&sort=created&order=asc&" + query).ok().at("*.keyId"); got != want {
			t.Errorf("%s finds %s, want %s", query, got, want)
		}
		c.get("/issues/count?projectId[]=101&"+query).want("count", strings.Count(want, "|")+1)
	}
	c.get("/issues?projectId[]=101&sort=estimatedHours&count=2").want("*.keyId", "1|2")
	c.get("/issues?sort=%s&count=2", points).want("*.keyId", "2|14")
	c.get("/issues/APP-3?expand[]=childIssueSummary").want("childIssueSummary.total", 3).want("childIssueSummary.closed", 1)
	c.get("/issues/APP-3").want("childIssueSummary", "").want("resolution", "null").want("assignee.mailAddress", "mika.tanaka@hoshi.example")
}

func TestOffsetPagingGivesEachIssueOnce(t *testing.T) {
	c := start(t, demo.Options{Bulk: 600})
	for _, sort := range []string{"updated", "status", "dueDate", "assignee"} {
		var keys []string
		for offset := 0; offset <= 600; offset += 100 {
			keys = append(keys, c.get("/issues?projectId[]=106&count=100&sort=%s&offset=%d", sort, offset).all("*.issueKey")...)
		}
		if unique := slices.Compact(slices.Sorted(slices.Values(keys))); len(keys) != 600 || len(unique) != 600 {
			t.Errorf("by %s: %d rows, %d different", sort, len(keys), len(unique))
		}
	}
}

func TestIDBoundsAreExclusive(t *testing.T) {
	c := start(t, demo.Options{})
	for _, path := range []string{"/issues/APP-9/comments", "/space/activities", "/notifications", "/projects/APP/git/repositories/mobile-app/pullRequests/2/comments"} {
		ids := c.get(path + "?order=asc").all("*.id")
		c.get("%s?minId=%s&maxId=%s", path, ids[0], ids[3]).want("*.id", ids[2]+"|"+ids[1])
	}
	c.get("/issues/APP-9/comments").want("0.content", "Build 260: all device tests passed.").want("20.id", "")
	c.get("/wikis/%d/history?maxId=3", demo.ReleaseWikiID).want("*.version", "2|1")
}

func TestPagesFilesAndPullRequests(t *testing.T) {
	c := start(t, demo.Options{})
	c.get("/wikis?projectIdOrKey=APP&keyword=rollout").want("*.id", demo.ReleaseWikiID).want("0.content", "").want("0.tags.*.name", "process")
	c.get("/wikis/%d", demo.EmptyWikiID).want("content", "null")
	c.get("/documents?offset=0&projectId[]=101&projectId[]=105&keyword=offline").want("*.id", demo.DesignDocumentID)
	c.get("/documents/tree?projectIdOrKey=APP").want("activeTree.children.0.children.*.name", "Session refresh design|Onboarding").want("trashTree.children.*.name", "Old roadmap")
	c.get("/documents/%s/comments", demo.DesignDocumentID).want("0.createdUser.roleType", 255).want("0.replies.0.createdUserId", demo.MyID)
	c.get("/projects/APP/files/metadata/").want("*.name", "specs|README.txt").want("0.size", "null")
	c.get("/projects/APP/files/metadata/%2Fspecs%2F?order=asc").want("*.name", "sign-in screen.png|error-codes.csv")
	const pulls = "/projects/APP/git/repositories/mobile-app/pullRequests"
	c.get(pulls+"?statusId[]=1").want("*.number", "3|2")
	c.get(pulls+"?issueId[]=%d", demo.ReviewIssueID).want("*.number", demo.OpenPullRequest)
	c.get(pulls+"/1").want("status.name", "Merged").want("mergeCommit", "null")
	c.get(pulls+"/2/comments?order=asc").want("*.position", "42|17")
	c.get("/users/%d/stars/count?since=2027-03-10", demo.MyID).want("count", 1)
}
