package demo_test

import (
	"bytes"
	"fmt"
	"image/png"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/japanese"

	"backlog-mcp/backlog/demo"
)

func TestReviewIssuesHaveTheirFamily(t *testing.T) {
	c := start(t, demo.Options{Bulk: 600})
	c.get("/issues/%d", demo.ReviewIssueID).want("issueKey", demo.ReviewIssue)
	for _, key := range []string{demo.ReviewIssue, demo.BulkReviewIssue} {
		issue := c.get("/issues/%s?expand[]=childIssueSummary", key).want("childIssueSummary.total", 3)
		c.get("/issues/"+issue.at("parentIssueId")).want("keyId", 1)
		c.get("/issues/%s/relatedIssues", key).want("*.type", "RELATES|RELATES")
		c.get("/issues/%s/comments/count", key).want("count", demo.ReviewComments)
		if fields := c.get("/issues/%s/comments", key).all("*.changeLog.*.field"); !slices.Contains(fields, "description") {
			t.Errorf("%s has no description edit in %v", key, fields)
		}
	}
	c.get("/issues/APP-3").want("customFields.*.fieldTypeId", "1|2|3|4|5|6|7|8")
}

func TestAttachmentsAreRealFiles(t *testing.T) {
	c := start(t, demo.Options{})
	list, files := c.get("/issues/APP-3/attachments"), map[string][]byte{}
	for i, name := range list.all("*.name") {
		files[name] = c.get("/issues/APP-3/attachments/" + list.all("*.id")[i]).ok().body
		list.want(strconv.Itoa(i)+".size", len(files[name]))
	}
	if _, err := png.Decode(bytes.NewReader(files[demo.ScreenshotFile])); err != nil {
		t.Error(err)
	}
	if text, _ := japanese.ShiftJIS.NewDecoder().Bytes(files[demo.ShiftJISFile]); !bytes.HasPrefix(text, []byte("顧客番号,会社名")) {
		t.Errorf("the CSV reads %.40q", text)
	}
	if !bytes.HasPrefix(files[demo.UTF16File], []byte("\xff\xfeS\x00")) || len(files[demo.LogFile]) != 2<<20 || utf8.Valid(files[demo.BinaryFile]) {
		t.Error("the UTF-16, log or binary file is not what its name says")
	}
	book, err := excelize.OpenReader(bytes.NewReader(files[demo.WorkbookFile]))
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := book.GetRows("Results"); err != nil || len(rows) != 5 || strings.Join(rows[4], ",") != "Pixel 8,3G,20,3,再ログインが必要" {
		t.Errorf("the workbook holds %v, %v", rows, err)
	}
}

func TestSecretShowsOnlyWhereItIsLinked(t *testing.T) {
	c := start(t, demo.Options{})
	const pulls = "/projects/APP/git/repositories/mobile-app/pullRequests/"
	for path, marked := range map[string]bool{
		fmt.Sprint("/issues/", demo.SecretIssueID):                                     true,
		fmt.Sprint("/issues/SECRET-1/comments/", demo.SecretCommentID):                 true,
		fmt.Sprint("/wikis/", demo.SecretWikiID):                                       true,
		fmt.Sprint("/watchings/", demo.SecretWatchingID):                               true,
		fmt.Sprint("/projects/SECRET/files/", demo.SecretSharedFileID):                 true,
		fmt.Sprint(pulls, demo.PullRequestLinkedToSecret):                              true,
		"/projects/SECRET/git/repositories/" + demo.SecretRepository + "/pullRequests": true,
		"/documents/" + demo.SecretDocumentID + "/comments":                            true,
		"/issues/" + demo.IssueRelatedToSecret + "/relatedIssues":                      true,
		"/notifications": true, "/space/activities": true, "/projects/APP/activities": true, "/users/410001/stars": true,
		"/issues?projectId[]=101&projectId[]=102&count=100": false, "/issues/APP-3/relatedIssues": false, pulls + "2": false,
	} {
		if bytes.Contains(c.get(path).ok().body, []byte(demo.SecretMarker)) != marked {
			t.Errorf("%s: marker expected: %v", path, marked)
		}
	}
	c.get("/projects/SECRET/versions").want("*.id", demo.SecretVersionID)
}

func TestFeedsFollowTheClock(t *testing.T) {
	for _, now := range []time.Time{fixedNow, fixedNow.Add(23 * time.Hour)} {
		c := start(t, demo.Options{Bulk: 20, Now: func() time.Time { return now }})
		times := c.get("/space/activities?count=100").all("*.created")
		slices.Reverse(times)
		if newest := times[len(times)-1]; !slices.IsSorted(times) || newest > now.Format(time.RFC3339) || newest < "2027-03-09T15:00:00Z" {
			t.Errorf("at %v the feed is out of order, or does not end today: %v", now, times)
		}
	}
}

func TestSizes(t *testing.T) {
	for _, scale := range []int{1, 10} {
		c := start(t, demo.Options{Bulk: 600 * scale, Scale: scale})
		c.get("/issues/count?projectId[]=%d", demo.BulkProjectID).want("count", 600*scale)
		c.get("/issues/count?projectId[]=106&assigneeId[]=410001&statusId[]=1&statusId[]=2&statusId[]=3").want("count", demo.BulkMyOpen*scale)
		c.get("/issues/%s/comments/count", demo.LongThreadIssue).want("count", demo.LongThreadComments*scale)
		if n := len(c.get("/projects/BULK/users").all("*.id")); n != demo.BulkMembers*scale {
			t.Errorf("scale %d: %d members", scale, n)
		}
		if n := utf8.RuneCountInString(c.get("/wikis/%d", demo.LongWikiID).at("content")); n != demo.LongWikiLength*scale {
			t.Errorf("scale %d: the long page has %d characters", scale, n)
		}
		if n := strings.Count(c.get("/projects/SHOP/users").at("*.name"), demo.TwinName); n != 2 {
			t.Errorf("%d members are called %s", n, demo.TwinName)
		}
	}
}
