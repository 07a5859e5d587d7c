package page

import (
	"context"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type wikiResult struct {
	ID      int64  `json:"id"`
	Project string `json:"project,omitempty"`
	Name    string `json:"name"`
	URL     string `json:"url,omitempty"`
	// Format is how to write for this page.
	Format      string   `json:"text_format,omitempty"`
	Revision    int64    `json:"revision,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	SharedFiles []string `json:"shared_files,omitempty"`
	view.Audit
	view.Found
	Content *string        `json:"content,omitempty"`
	History []revisionView `json:"history,omitempty"`
	Version string         `json:"version,omitempty"`
	Next    string         `json:"next,omitempty"`
}

type revisionView struct {
	Revision    int64  `json:"revision"`
	By          string `json:"by,omitempty"`
	At          string `json:"at"`
	RenamedFrom string `json:"renamed_from,omitempty"`
	Diff        string `json:"diff,omitempty"`
}

type wikiInput struct {
	Wiki     string `json:"wiki" arg:"required,ref" doc:"Id, URL or PROJECT/page name"`
	Keyword  string `json:"keyword" doc:"Only lines with this"`
	History  bool   `json:"history" doc:"List revisions with diffs"`
	Revision int64  `json:"revision" doc:"Read this earlier one"`
	Cursor   string `json:"cursor"`
}

var getWiki = tool.Read(tool.Spec{
	Name:        "get_wiki",
	Purpose:     "Read a wiki page or its history",
	Description: "A wiki page's text, in parts if long, or its history.",
}, func(ctx context.Context, call *tool.Call, in wikiInput) (answer wikiResult, err error) {
	searches := text.Tidy(in.Keyword) != ""
	if in.History && (in.Revision != 0 || searches) {
		return answer, tool.BadInput("Pass history to list the revisions, or revision or keyword to read one, not both.")
	}
	call.Backlog.PrefetchZone(ctx)
	page, project, err := resolve.Wiki(ctx, call.Backlog, in.Wiki)
	if err != nil {
		return answer, err
	}
	call.NoteTarget(project, string(backlog.WikiLink), page.ID)
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}
	answer = wikiResult{ID: page.ID, Project: project.Key, Name: page.Name, URL: call.Backlog.WikiURL(page.ID)}
	content := page.Content
	switch {
	case in.History:
		answer.History, answer.Next, err = wikiHistory(ctx, call.Backlog, page.ID, zone, in.Cursor)
		return answer, err
	case in.Revision != 0:
		old, err := wikiRevision(ctx, call.Backlog, page.ID, in.Revision)
		if err != nil {
			return answer, err
		}
		content, answer.Name, answer.Revision = old.Content, old.Name, old.Version
		answer.UpdatedBy, answer.Updated = old.CreatedBy.Name, backlog.FormatTime(old.Created, zone)
	case in.Cursor == "":
		answer.Format = project.TextFormat
		answer.Tags = backlog.Names(page.Tags)
		answer.Audit = view.NewAudit(page.Audit, zone)
		answer.Attachments = view.DistinctNames(page.Attachments)
		answer.SharedFiles = view.SharedFilePaths(page.SharedFiles)
	}
	if searches {
		answer.Found, answer.Next, err = view.PageLines(view.LinesWith(content, in.Keyword), in.Cursor)
		return answer, err
	}
	budget := call.FullBudget()
	budget.Spend(answer)
	answer.Content = new("")
	*answer.Content, answer.Next, err = result.PageText(budget, content, in.Cursor)
	if answer.Next == "" && in.Revision == 0 {
		answer.Version = page.Version()
	}
	return answer, err
})

func wikiRevision(ctx context.Context, session *backlog.Session, id, number int64) (backlog.WikiRevision, error) {
	// Two are enough whether or not Backlog counts the bound as inside.
	page, err := session.WikiHistory(ctx, id, backlog.Before(number+1, 2))
	if err != nil {
		return backlog.WikiRevision{}, err
	}
	index := slices.IndexFunc(page.Items, func(revision backlog.WikiRevision) bool { return revision.Version == number })
	if index < 0 {
		return backlog.WikiRevision{}, backlog.Errorf(backlog.NotFound,
			"The page has no revision %d. Pass history to list those that it has.", number)
	}
	return page.Items[index], nil
}

// revisionsAtOnce is small because each revision comes with its whole text.
const revisionsAtOnce = 20

// wikiHistory returns one page of revisions, newest first, each as a diff from the one before.
func wikiHistory(
	ctx context.Context, session *backlog.Session, id int64, zone *time.Location, cursor string,
) (views []revisionView, next string, err error) {
	scope := "history " + strconv.FormatInt(id, 10)
	var before int64
	if err := result.ReadCursor(cursor, scope, &before); err != nil {
		return nil, "", err
	}
	page, err := session.WikiHistory(ctx, id, backlog.Before(before, revisionsAtOnce))
	if err != nil {
		return nil, "", err
	}
	// Backlog may count the bound as inside.
	wasShown := func(revision backlog.WikiRevision) bool { return before != 0 && revision.Version >= before }
	revisions := slices.DeleteFunc(page.Items, wasShown)
	budget := result.PageBudget()
	budget.Reserve(500)
	for i, revision := range revisions {
		shown := revisionView{Revision: revision.Version, By: revision.CreatedBy.Name, At: backlog.FormatTime(revision.Created, zone)}
		hasEarlier := i+1 < len(revisions)
		if hasEarlier && revisions[i+1].Name != revision.Name {
			shown.RenamedFrom = revisions[i+1].Name
		}
		if hasEarlier && revisions[i+1].Content != revision.Content {
			shown.Diff = text.Diff(revisions[i+1].Content, revision.Content, view.LongestChange)
		}
		// The last revision of a full page is left for the next page, which has the one to compare it with.
		if (!hasEarlier && page.Fetched >= revisionsAtOnce || !budget.Take(shown)) && i > 0 {
			return views, result.Cursor(scope, revisions[i-1].Version), nil
		}
		views = append(views, shown)
	}
	return views, "", nil
}
