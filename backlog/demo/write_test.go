package demo_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
)

func TestRefusedWritesChangeNothing(t *testing.T) {
	c := start(t, demo.Options{})
	before := string(c.get("/issues/APP-3").body) + string(c.get("/space/activities").body)
	for pair, message := range map[string]string{
		"projectId=101":                          "error.unknownParameter : projectId",
		"milestoneId=1":                          "error.unknownParameter : milestoneId",
		"customField_1=x":                        "error.unknownParameter : customField_1",
		c.field("Platforms") + "[]=1":            "error.unknownParameter",
		c.field("Severity") + "=Major":           "customField_",
		c.field("Story points") + "=101":         "customField_",
		"comment=done 🎉":                         "Incorrect String: %F0%9F%8E%89",
		"description=𠮷田":                         "Incorrect String: %F0%A0%AE%B7",
		"statusId=":                              "statusId",
		"assigneeId=410006":                      "assigneeId",
		"dueDate=2020-01-01":                     "after",
		"estimatedHours=-1":                      "estimatedHours",
		"parentIssueId=1010004":                  "parentIssueId",
		"parentIssueId=1010002":                  "parentIssueId",
		"attachmentId[]=1":                       "attachmentId[]",
		"comment=" + strings.Repeat("あ", 50_001): "maxLength",
	} {
		c.send("PATCH", "/issues/APP-3", "summary=Changed", pair).refused(400, 7, message)
	}
	c.send("PATCH", "/issues/APP-3", "priorityId=2").refused(400, 7, "No comment content")
	if after := string(c.get("/issues/APP-3").body) + string(c.get("/space/activities").body); after != before {
		t.Error("a refused write left a trace")
	}
}

func TestCreatingAnIssue(t *testing.T) {
	c := start(t, demo.Options{})
	c.send("POST", "/issues", "projectId=102", "priorityId=3").refused(400, 7, "error.required : summary|error.required : issueTypeId")
	form := []string{"projectId=102", "priorityId=3", "summary=新しい課題", "issueTypeId=" + c.idOf("/projects/SHOP/issueTypes", "バグ"), "assigneeId=410003"}
	c.send("POST", "/issues", form...).refused(400, 7, demo.RequiredField)
	form = append(form, "customField_"+c.idOf("/projects/SHOP/customFields", demo.RequiredField)+"=2")
	c.send("POST", "/issues", append(slices.Clone(form), "statusId=2")...).refused(400, 7, "unknownParameter : statusId")
	c.send("POST", "/issues", form...).want("issueKey", "SHOP-7").want("status.name", "未対応").want("customFields.0.value.name", "一部の顧客")
	c.get("/space/activities").want("0.type", 1).want("0.content.key_id", 7)
	c.as(demo.ColleagueAPIKey).get("/notifications").want("0.reason", 1).want("0.issue.issueKey", "SHOP-7")
}

func TestUpdateLogsItsChanges(t *testing.T) {
	c := start(t, demo.Options{})
	c.send("PATCH", "/issues/APP-7", "statusId=4", "resolutionId=0", "assigneeId=", "dueDate=", "milestoneId[]=", c.field("Severity")+"=",
		c.field("Release checks")+"[0]=1", c.field("Release checks")+"[1]=3", c.field("Release checks")+"_otherValue=Legal").
		want("assignee", "null").want("dueDate", "null").want("milestone", "[]").want("resolution.id", 0).want("customFields.6.otherValue", "Legal")
	c.get("/issues/APP-7/comments").want("*.content", "null").
		want("0.changeLog.*.field", "status|assigner|resolution|milestone|limitDate|Severity|Release checks").
		want("0.changeLog.*.newValue", "Closed|null|Fixed|null|null|null|Tests, Security review, Legal")
	c.get("/space/activities").want("0.type", 2).want("0.content.changes.0.new_value", 4).want("0.content.changes.1.new_value", "")
}

func TestCommentsMentionsAndNotifications(t *testing.T) {
	c := start(t, demo.Options{})
	emma := c.as(demo.ColleagueAPIKey)
	id := c.send("POST", "/issues/APP-7/comments", "content=<@U410003> <@U1> <@U> @Ken Sato", "notifiedUserId[]=410001", "notifiedUserId[]=410006", "notifiedUserId[]=410005").
		want("content", "@Emma Clarke <@U1> <@U> @Ken Sato").want("notifications.*.user.name", "Emma Clarke|Priya Nair").at("id")
	notice := emma.get("/notifications").want("0.comment.id", id).want("0.reason", 2).at("0.id")
	emma.send("POST", "/notifications/"+notice+"/markAsRead").ok()
	emma.get("/notifications").want("0.resourceAlreadyRead", true).want("0.alreadyRead", false)
	emma.send("POST", "/notifications/markAsRead").ok()
	emma.get("/notifications/count?alreadyRead=false").want("count", 0)

	emma.send("PATCH", "/issues/APP-7/comments/"+id, "content=Mine").refused(403, 5, "")
	c.send("PATCH", "/issues/APP-7/comments/"+id, "content=Edited").want("content", "Edited")
	c.send("DELETE", "/issues/APP-7/comments/"+id).ok()
	c.get("/issues/APP-7/comments/count").want("count", 0)
}

func TestUploadIDsWorkOnceAndExpire(t *testing.T) {
	now := fixedNow
	c := start(t, demo.Options{Now: func() time.Time { return now }})
	upload := c.upload("/space/attachment", "メモ 1.txt", "hello").want("size", 5).at("id")
	file := c.send("PATCH", "/issues/APP-7", "attachmentId[]="+upload).want("attachments.0.name", "メモ 1.txt").at("attachments.0.id")
	c.get("/issues/APP-7/attachments/"+upload).refused(404, 6, "")
	got := c.get("/issues/APP-7/attachments/" + file)
	if name := got.header.Get("Content-Disposition"); string(got.body) != "hello" || name != "attachment; filename*=UTF-8''%E3%83%A1%E3%83%A2%201.txt" {
		t.Errorf("downloaded %q as %s", got.body, name)
	}
	c.send("PATCH", "/issues/APP-8", "attachmentId[]="+upload).refused(400, 7, "attachmentId[]")
	upload = c.upload("/space/attachment", "late.txt", "").ok().at("id")
	now = now.Add(61 * time.Minute)
	c.send("PATCH", "/issues/APP-8", "attachmentId[]="+upload).refused(400, 7, "attachmentId[]")
}

func TestRelationsAndDeletion(t *testing.T) {
	c := start(t, demo.Options{})
	for _, target := range []string{"1010007", "1010003"} {
		c.send("POST", "/issues/APP-3/relatedIssues", "targetIssueId="+target).want("type", "RELATES")
	}
	c.get("/issues/APP-3/relatedIssues").want("*.issueKey", "APP-7|APP-8")
	c.send("DELETE", "/issues/APP-7/relatedIssues/1010003").ok()
	c.send("DELETE", "/issues/APP-7/relatedIssues/1010003").refused(404, 6, "")
	c.send("PATCH", "/issues/APP-6", "parentIssueId=1010001").ok()
	c.get("/issues/APP-1?expand[]=childIssueSummary").want("childIssueSummary.total", 3)
	c.send("DELETE", "/issues/APP-3").want("issueKey", "APP-3")
	c.get("/issues/APP-4").want("parentIssueId", "null")
	c.get("/issues/APP-8/relatedIssues").want("*.id", "")
}

func TestWikiWrites(t *testing.T) {
	c := start(t, demo.Options{})
	c.send("POST", "/wikis", "projectId=101", "name=Home", "content=x").refused(400, 7, "duplicate")
	page := "/wikis/" + c.send("POST", "/wikis", "projectId=101", "name=[faq] Help", "content=one").want("name", "Help").want("tags.*.name", "faq").at("id")
	c.send("PATCH", page, "content=two").want("content", "two")
	c.get(page+"/history").want("*.content", "two|one")
	c.send("DELETE", page).ok()
	c.get("/space/activities?count=3").want("*.type", "7|6|5")
}

func TestDocumentWrites(t *testing.T) {
	c := start(t, demo.Options{})
	page := "/documents/" + c.send("POST", "/documents", "projectId=101", "title=First", "emoji=📄", "content=a\r\nb\n", "parentId="+demo.HandbookDocumentID).
		want("plain", "null").want("createdUserId", demo.MyID).want("createdUser", "").at("id")
	c.get("/documents/tree?projectIdOrKey=APP").want("activeTree.children.0.children.0.name", "First")
	c.get(page).want("plain", "a\nb")
	c.send("PATCH", page+"/content", "content=a\nb").want("code", "NO_CHANGE")
	c.send("PATCH", page+"/content", "content=<iframe>").refused(400, 7, "without loss")
	c.send("PATCH", page+"/content", "content=").want("code", "null").want("plain", "")
	c.send("PATCH", page, "content=x").refused(400, 7, "unknownParameter")
	c.send("PATCH", page, "emoji=").want("emoji", "null").want("title", "First")
	c.upload(page+"/attachments", "a.txt", "abc").want("size", 3)
	c.send("DELETE", page).refused(403, 5, "")
	c.as(demo.AdminAPIKey).send("DELETE", page).ok()
	c.get("/documents/count?projectIdOrKey=APP").want("count", 3)
}

func TestPullRequestWrites(t *testing.T) {
	c := start(t, demo.Options{})
	const pulls = "/projects/APP/git/repositories/mobile-app/pullRequests"
	c.send("POST", pulls, "summary=Fix", "description=Why", "base=main", "branch=fix", "issueId=1010007").want("number", 4).want("issue.issueKey", "APP-7")
	c.send("PATCH", pulls+"/4", "summary=Fix").refused(400, 7, "No difference")
	c.send("PATCH", pulls+"/4", "statusId=3").refused(400, 7, "unknownParameter")
	c.send("PATCH", pulls+"/4", "assigneeId=410003").ok()
	c.get(pulls+"/4/comments").want("0.changeLog.*.field", "assignee").want("0.issueId", "")
	c.as(demo.ColleagueAPIKey).get("/notifications").want("0.reason", 10).want("0.pullRequest.number", 4)
}

func TestProjectWrites(t *testing.T) {
	c := start(t, demo.Options{})
	sprint := "/projects/APP/versions/" + c.idOf("/projects/APP/versions", demo.CurrentSprint)
	c.send("PATCH", sprint, "archived=true").refused(400, 7, "required : name")
	c.send("PATCH", sprint, "name=Renamed").ok()
	c.get("/issues/APP-3").want("milestone.*.name", "Renamed")
	c.send("DELETE", sprint).ok()
	c.get("/issues/APP-3").want("milestone", "[]")
	c.send("POST", "/projects/APP/categories", "name=iOS").refused(400, 7, "duplicate")

	admin := c.as(demo.AdminAPIKey)
	c.send("PATCH", "/projects/APP", "key=MOBILE").refused(403, 5, "")
	admin.send("PATCH", "/projects/APP", "key=MOBILE").ok()
	c.get("/issues/%d", demo.ReviewIssueID).want("issueKey", "MOBILE-3")
	admin.send("POST", "/projects", "name=New", "key=N-EW").refused(400, 7, "key")
	admin.send("POST", "/projects", "name=New", "key=NEW").want("projectKey", "NEW")
}

func TestWatchingsAndStars(t *testing.T) {
	c := start(t, demo.Options{})
	watching := "/watchings/" + c.send("POST", "/watchings", "issueIdOrKey=APP-7").want("note", "null").at("id")
	c.as(demo.ColleagueAPIKey).send("POST", "/issues/APP-7/comments", "content=News").ok()
	c.get(watching).want("resourceAlreadyRead", false)
	if r := c.send("POST", watching+"/markAsRead"); r.status != 204 || len(r.body) > 0 {
		t.Errorf("markAsRead gave %d %q", r.status, r.body)
	}
	c.get(watching).want("resourceAlreadyRead", true)

	c.send("POST", "/stars", "issueId=1010007", fmt.Sprint("wikiId=", demo.HomeWikiID)).refused(400, 7, "exactly one")
	c.send("POST", "/stars", "issueId=1010007").ok()
	c.send("POST", "/stars", "issueId=1010007").ok()
	star := c.get("/issues/APP-7").want("stars.*.presenter.id", "410001|410001").at("stars.0.id")
	c.send("DELETE", "/stars/"+star).ok()
	c.get("/issues/APP-7").want("stars.*.url", demo.URL+"/view/APP-7")
}
