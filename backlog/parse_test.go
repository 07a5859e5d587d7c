package backlog

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"backlog-mcp/backlog/text"
)

const acme = "https://acme.backlog.jp"

func TestParseSpaceURL(t *testing.T) {
	for typed, want := range map[string]string{
		"acme.backlog.jp": acme, "HTTPS://Acme.backlog.jp/": acme, acme + "/dashboard": acme, " ａｃｍｅ.backlog.jp\n": acme,
		"http://acme.backlog.jp": acme, acme + ":443/view/APP-1?x=1#y": acme, "acme.backlog.jp.": acme,
		"https://pm.example.com:8443/backlog/":                       "https://pm.example.com:8443/backlog",
		"https://pm.example.com/backlog/api/v2":                      "https://pm.example.com/backlog",
		"pm.example.com/backlog/EditApiSettings.action":              "https://pm.example.com/backlog",
		"https://[::1]:8443":                                         "https://[::1]:8443",
		"https://intranet/backlog/git/APP/web/pullRequests/3#c":      "https://intranet/backlog",
		"https://acme.backlog.jp.example.com/projects/APP?tab=board": "https://acme.backlog.jp.example.com",
	} {
		if got, err := ParseSpaceURL(typed, false); got != want {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
	for typed, cause := range map[string]string{
		"": "empty", "acme": "Which domain", "backlog.jp": "not a space", "www.backlog.com": "not a space", "acme.git.backlog.jp": "not a space",
		"http://pm.example.com": "--allow-http", "ftp://acme.backlog.jp": "not a web address", "https://u:p@acme.backlog.jp": "password", "pm.example.com:99999": "port",
	} {
		if _, err := ParseSpaceURL(typed, false); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", typed, err, cause)
		}
	}
	if got, _ := ParseSpaceURL("http://pm.example.com:80/backlog", true); got != "http://pm.example.com/backlog" {
		t.Errorf("plain HTTP, allowed: %q", got)
	}
}

func TestIssueRef(t *testing.T) {
	session := NewClient(acme, nil, nil).Session(Guard{ShowsAll: true})
	for _, typed := range []string{
		"APP-3", "app-3", "ＡＰＰ－３", " APP-3 ", "APPー3", "APP−3", "\u200bAPP-3", acme + "/view/APP-3?x=1#comment-9",
		"HTTPS://ACME.backlog.jp:443/view/app-3/", "<" + acme + "/view/APP-3>",
	} {
		if got, err := session.IssueRef(typed); got != "APP-3" {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
	for _, typed := range []string{
		"", "APP", "APP-0", "APP-3x", "APP-3/../../users", "-3", "0", "count", "http://acme.backlog.jp/view/APP-3", "https://other.backlog.jp/view/APP-3",
		acme + ".example.com/view/APP-3", "https://acme.backlog.jp@example.com/view/APP-3", "https://u@acme.backlog.jp/view/APP-3",
		acme + ":8443/view/APP-3", acme + ":x/view/APP-3", acme + "/issues/APP-3", acme + "/view/APP-3/more", acme + "/wiki/APP/Home", "file:///view/APP-3",
	} {
		if got, err := session.IssueRef(typed); KindOf(err) != BadInput {
			t.Errorf("%q: got %q, %v; want a refusal", typed, got, err)
		}
	}
}

func TestParseLink(t *testing.T) {
	const space, document = "https://pm.example.com/backlog", "0192f4c1a7d07b3e8c55e1f0a9b3d201"
	for path, want := range map[string]Link{
		"/view/APP-3#comment-9":              {Kind: IssueLink, Project: "APP", ID: "APP-3", Comment: 9},
		"/board/APP":                         {Kind: ProjectLink, Project: "APP"},
		"/alias/wiki/12":                     {Kind: WikiLink, ID: "12"},
		"/wiki/APP/Release+notes%2FC%2B%2B":  {Kind: WikiLink, Project: "APP", Name: "Release notes/C++"},
		"/wiki/APP/手順/ＡＢＣ":                   {Kind: WikiLink, Project: "APP", Name: "手順/ＡＢＣ"},
		"/document/APP/" + document:          {Kind: DocumentLink, Project: "APP", ID: document},
		"/file/APP/specs/a+b%20c.txt":        {Kind: SharedFileLink, Project: "APP", Name: "specs/a+b c.txt"},
		"/git/APP/web/tree/main":             {Kind: RepositoryLink, Project: "APP", Name: "web"},
		"/git/APP/web/pullRequests/7/diff?w": {Kind: PullRequestLink, Project: "APP", Name: "web", ID: "7"},
	} {
		if got, err := ParseLink(space, space+path); got != want {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
	if InSpace(space, space+"2/view/APP-3") {
		t.Error("a longer prefix counts as the space")
	}
}

func TestEverySpellingOfADateIsThatDate(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 30, 0, 0, time.FixedZone("JST", 9*3600))
	wide := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r > ' ' && r < 0x7f {
				return r + 0xfee0
			}
			return r
		}, text)
	}
	for seed := range 200 {
		want := time.Date(2000, 1, rapid.IntRange(1, 20000).Example(seed), 0, 0, 0, 0, now.Location())
		for _, layout := range []string{"2006-01-02", "2006/1/2", "2006.01.02", "2006年1月2日", " 2006年 1月 2日(Mon)", "20060102", "Jan 2, 2006", "2 January 2006", "2006-01-02T00:00:00Z"} {
			for _, typed := range []string{want.Format(layout), wide(want.Format(layout))} {
				if got, err := ParseDate(typed, now); !got.Equal(want) {
					t.Fatalf("%q: got %v, %v", typed, got, err)
				}
			}
		}
	}
	if got, _ := ParseDate("昨日", now); got.Format(time.DateOnly) != "2026-12-31" {
		t.Errorf("yesterday in the space's zone: %v", got)
	}
	santiago, _ := time.LoadLocation("America/Santiago")
	for _, typed := range []string{"2024-09-08", "20240908", "tomorrow"} {
		if got, _ := ParseDate(typed, time.Date(2024, 9, 7, 12, 0, 0, 0, santiago)); got.Format(time.DateTime) != "2024-09-08 01:00:00" {
			t.Errorf("%q, a day with no midnight: %v", typed, got)
		}
	}
	for _, typed := range []string{"1/2", "01/02/2027", "27/1/2", "1月15日", "2027-02-30", "2027-13-01", "2027-01", "01022027", "2027-01-15T20:00:00Z", "next week"} {
		if got, err := ParseDate(typed, now); err == nil {
			t.Errorf("%q was read as %v", typed, got)
		}
	}
}

func TestDayIsTheSameDateInOldAndNewSpaces(t *testing.T) {
	tokyo, newYork := time.FixedZone("", 9*3600), time.FixedZone("", -5*3600)
	for _, c := range []struct {
		sent string
		zone *time.Location
	}{{"2027-01-15T00:00:00Z", newYork}, {"2027-01-15T00:00:00Z", tokyo}, {"2027-01-14T15:00:00Z", tokyo}, {"2027-01-15", newYork}} {
		var day Day
		if err := day.UnmarshalText([]byte(c.sent)); err != nil || day.In(c.zone) != "2027-01-15" {
			t.Errorf("%s: %q, %v", c.sent, day.In(c.zone), err)
		}
	}
}

func TestMatch(t *testing.T) {
	people := []User{{ID: 1, Name: "佐藤 健"}, {ID: 2, Name: "佐藤健"}, {ID: 3, Name: "Mika Tanaka", Login: "mika"}, {ID: 4, Name: "3"}}
	for typed, want := range map[string]int64{"ｍｉｋａ　TANAKA": 3, "tanaka mika": 3, "@mika": 3, "Tanaka": 3, "Ms. Mika Tanaka": 3, "佐藤 健 (id 2)": 2, "1": 1, "3": 4} {
		if got, err := Match(people, typed, "member"); got.ID != want {
			t.Errorf("%q: got %+v, %v", typed, got, err)
		}
	}
	for typed, cause := range map[string]string{"佐藤 健": `"佐藤 健 (id 1)", "佐藤健 (id 2)"`, "Tanak": "Choose from: Mika Tanaka, ", "佐藤さん": "more than one", " ": "No member", "@": "No member"} {
		if got, err := Match(people, typed, "member"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %+v, %v; want %q", typed, got, err, cause)
		}
	}
	statuses := []Status{{Item{4, "完了"}}, {Item{1, "未対応"}}, {Item{77, "Open"}}}
	for typed, want := range map[string]int64{"closed": 4, "open": 77} {
		if got, _ := Match(statuses, typed, "status"); got.ID != want {
			t.Errorf("%q: got %+v", typed, got)
		}
	}
}

func FuzzSpaceURLIsStable(f *testing.F) {
	for _, seed := range []string{acme, "pm.example.com:8443/backlog/view/A-1", "http://[::1]/x", "ａ.b/%2e%2e/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		space, err := ParseSpaceURL(typed, true)
		if err != nil {
			return
		}
		if again, err := ParseSpaceURL(space, true); again != space {
			t.Fatalf("%q gives %q, which gives %q, %v", typed, space, again, err)
		}
		if link, err := ParseLink(space, space+"/view/APP-3"); link.ID != "APP-3" {
			t.Fatalf("%q does not own its own issue: %v", space, err)
		}
	})
}

func FuzzReferencesStayInTheSpaceAndInOneSegment(f *testing.F) {
	for _, seed := range []string{"APP-3", "..", acme + "/view/APP-3#comment-1", acme + "/git/A/../pullRequests/1", "A/r?x#1", "2027/1/2"} {
		f.Add(seed)
	}
	session := NewClient(acme, nil, nil).Session(Guard{ShowsAll: true})
	f.Fuzz(func(t *testing.T, typed string) {
		if _, err := ParseLink(acme, typed); err == nil && !strings.Contains(strings.ToLower(text.Tidy(typed)), "acme.backlog.jp") {
			t.Fatalf("%q passed as a URL of the space", typed)
		}
		paths := map[string]int{Path("/issues/%s/comments", typed): 3}
		if ref, err := session.PullRequestRef(typed); err == nil {
			paths[ref.Path()] = 7
		}
		for path, segments := range paths {
			address, err := url.Parse(acme + path)
			if err != nil || address.RawQuery+address.Fragment != "" || strings.Count(address.EscapedPath(), "/") != segments || strings.Contains(path, "/../") {
				t.Fatalf("%q gives the path %q, %v", typed, path, err)
			}
		}
		_, _ = ParseDate(typed, time.Now())
	})
}
