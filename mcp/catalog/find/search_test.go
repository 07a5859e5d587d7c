package find_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestSearch(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{Bulk: 150})
	furigana := r.addIssue("氏名のふりがなが保存されない", "description=ﾊﾟｽﾜｰﾄﾞ変更後に起きる障害です。Seen in ＳＤＫ 2.9.10.")
	r.addIssue("Upgrade the payment library", "description=It needs SDK 2.10.9, and the old one is no longer supported by its vendor.")
	remark := r.comment(demo.AdminID, "APP-7", strings.Repeat("Nothing to see here. ", 400)+"The okapi ate the red cable. "+strings.Repeat("More. ", 90))

	t.Run("a sentence", func(t *testing.T) {
		if found := r.search(args{"query": "logged out after switching apps", "limit": 3}); !slices.Contains(found.refs(), demo.ReviewIssue) {
			t.Errorf("got %v", found.refs())
		}
		r.first(args{"query": "パスワードを変えたら名前の読みが保存できなくなったのですが、どうすればいいですか"}, furigana)
	})
	t.Run("case, width, kana, short words and versions", func(*testing.T) {
		for _, query := range []string{"ふりがな", "ふりがな　保存", "パスワード変更 障害", "ﾊﾟｽﾜｰﾄﾞ変更 障害", "sdk ２．９．１０", "氏"} {
			r.first(args{"query": query, "project": "app"}, furigana)
		}
	})
	t.Run("the excerpt is around the match, with its comment", func(t *testing.T) {
		found := r.first(args{"query": "okapis"}, "APP-7")
		if found.Comment != remark || !strings.Contains(found.Excerpt, "The okapi ate") || len(found.Excerpt) > 300 || found.Status == "" {
			t.Errorf("got %+v", found)
		}
	})
	t.Run("quotes demand a phrase", func(*testing.T) {
		r.first(args{"query": `login “RED  cable”`}, "APP-7")
		r.none(args{"query": `okapi "cable red"`})
		r.none(args{"query": `"red cable" "ふりがな"`})
		r.first(args{"query": `"氏名の"`}, furigana)
		r.first(args{"query": `okapi" NEAR( * ^ {cable}:`}, "APP-7")
	})
	t.Run("other wordings are fused", func(t *testing.T) {
		found := r.search(args{"query": "okapi", "also": []string{"ふりがな", "xyzzy"}, "limit": 2})
		if !slices.Contains(found.refs(), "APP-7") || !slices.Contains(found.refs(), furigana) {
			t.Errorf("got %v", found.refs())
		}
	})
	t.Run("each kind's ref opens with its tool", func(t *testing.T) {
		for kind, open := range map[string][3]string{
			"wiki": {"release", "get_wiki", "wiki"}, "document": {"design", "get_document", "document"},
			"pull_request": {"refresh", "get_pull_request", "pull_request"}, "file": {"影響ユーザー", "get_attachment", "source"},
		} {
			found := r.search(args{"query": open[0], "kind": kind})
			if len(found.Results) == 0 || found.Results[0].Kind != kind {
				t.Fatalf("%s: got %+v", kind, found)
			}
			catalogtest.Contains(t, r.OK(open[1], args{open[2]: found.Results[0].Ref}), found.Results[0].Title)
		}
		r.first(args{"query": "app-3"}, "APP-3")
	})
	t.Run("filters", func(t *testing.T) {
		for typed, isRight := range map[string]func(string) bool{
			"closed":     func(status string) bool { return status == "完了" },
			"not closed": func(status string) bool { return status != "完了" && status != "" },
		} {
			found := r.search(args{"query": "画面でエラーになる", "project": "BULK", "status": typed})
			if len(found.Results) == 0 || slices.ContainsFunc(found.Results, func(each hit) bool { return !isRight(each.Status) }) {
				t.Errorf("%s: got %+v", typed, found.Results)
			}
		}
		r.first(args{"query": "okapi", "updated": "yesterday..tomorrow"}, "APP-7")
		r.none(args{"query": "okapi", "updated": "..2020-01-01"})
		r.none(args{"query": "okapi", "project": "SHOP"})
		r.Fails("search", args{"query": "okapi", "status": "Finished"}, "In Review")
		r.Fails("search", args{"query": "okapi", "project": "NOPE"}, "APP")
	})
	t.Run("pages give each item once", func(t *testing.T) {
		var refs []string
		for _, part := range catalogtest.FollowNext[hits](t, r.Rig, "search", args{"query": "再現手順 画面", "kind": "issue", "limit": 30}) {
			refs = append(refs, part.refs()...)
		}
		catalogtest.WantEachOnce(t, refs, 100)
	})
	t.Run("placeholders and bad input", func(*testing.T) {
		r.first(args{
			"query": "okapi", "also": []string{""}, "similar_to": "", "project": []string{}, "kind": []string{}, "status": []string{},
			"updated": "null", "limit": 0, "cursor": "",
		}, "APP-7")
		r.Fails("search", args{}, "query or similar_to")
		r.Fails("search", args{"query": "?!"}, "letters or digits")
		r.Fails("search", args{"query": strings.Repeat("長", 10_001)}, "at most")
	})
	t.Run("similar_to and likely duplicates", func(t *testing.T) {
		const summary, description = "ふりがなを入れても氏名に保存できない", "パスワード変更のあとで発生します。"
		kept, err := r.Spaces.IndexAt(r.URL)
		r.must(err)
		if found := kept.Duplicates(t.Context(), summary, description); len(found) != 1 || found[0].Ref != furigana {
			t.Errorf("got %+v", found)
		}
		r.first(args{"similar_to": r.URL + "/view/" + r.addIssue(summary, "description="+description)}, furigana)
		found := kept.Duplicates(t.Context(), "Payment library needs upgrading", "It is due.")
		if len(found) == 0 || found[0].Title != "Upgrade the payment library" {
			t.Errorf("got %+v", found)
		}
		if found := kept.Duplicates(t.Context(), "Add a Klingon translation of the login screen", ""); len(found) > 0 {
			t.Errorf("an unrelated issue has the duplicates %+v", found)
		}
	})
}

func TestSearchWithNoIndex(t *testing.T) {
	t.Parallel()
	r := rig{catalogtest.Start(t, demo.Options{}), t}
	remark := r.comment(demo.AdminID, "APP-7", "The okapi ate the red cable.")
	found := r.search(args{"query": "logged out after switching apps", "limit": 3})
	if !slices.Contains(found.refs(), demo.ReviewIssue) || !strings.Contains(found.Index, "may be incomplete") || strings.Contains(found.Index, "index on") {
		t.Errorf("got %+v", found)
	}
	if best := r.first(args{"query": "which cable did the ＯＫＡＰＩ chew?"}, "APP-7"); best.Comment != remark {
		t.Errorf("got %+v", best)
	}
	r.none(args{"query": `"cable red"`})
	r.first(args{"query": "release", "kind": "wiki", "project": "APP"}, fmt.Sprint(demo.ReleaseWikiID))
	if similar := r.search(args{"similar_to": demo.ReviewIssue}).refs(); len(similar) == 0 || slices.Contains(similar, demo.ReviewIssue) {
		t.Errorf("similar_to gave %v", similar)
	}
	r.Allow(settings.Hidden, demo.SecretProjectID)
	r.none(args{"query": "kurofune"})
	if files := r.indexFiles(); len(files) > 0 {
		t.Errorf("a search with the index off wrote %v", files)
	}
}

func TestTheTextInsideAttachmentsIsReadLastAndOnlyIfChosen(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{})
	r.Spaces.ReadFilesWith(func(_ context.Context, name string, data []byte) (string, error) {
		if name != demo.UTF16File {
			return "", errors.New("unreadable")
		}
		return fmt.Sprintf("quokka %d", len(data)), nil
	})
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{Files: true}))
	r.sync(index.Sweep)
	downloading := false
	for _, request := range r.Requests() {
		isDownload := strings.Contains(request.Path, "/attachments/")
		if downloading && !isDownload {
			t.Fatalf("%s came after a download", request.Path)
		}
		downloading = isDownload
	}
	if found := r.first(args{"query": "quokka"}, demo.ReviewIssue); found.Kind != "file" || found.Title != demo.UTF16File {
		t.Errorf("got %+v", found)
	}
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{}))
	r.none(args{"query": "quokka"})
	r.first(args{"query": demo.UTF16File, "kind": "file"}, demo.ReviewIssue)
}
