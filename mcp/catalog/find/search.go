package find

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/backlog/index/rank"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

const (
	defaultResults = 10
	maxResults     = 100
	maxWordings    = 10
	// maxWordingCharacters holds a pasted report or stack trace.
	maxWordingCharacters = 10_000
)

type searchInput struct {
	Query     string   `json:"query" doc:"A sentence or words; \"exact phrase\""`
	Also      []string `json:"also" doc:"Synonyms, other wordings or languages"`
	SimilarTo string   `json:"similar_to" arg:"ref" doc:"Issue"`
	Project   []string `json:"project" arg:"ref"`
	Kind      []string `json:"kind" enum:"issue,wiki,document,pull_request,file"`
	Status    []string `json:"status"`
	Updated   string   `json:"updated" doc:"Period"`
	Limit     int      `json:"limit"`
	Cursor    string   `json:"cursor"`
}

type searchResult struct {
	Results []hitView `json:"results"`
	Next    string    `json:"next,omitempty"`
	Note    string    `json:"note,omitempty"`
	Index   string    `json:"index,omitempty"`
}

type hitView struct {
	Ref     string     `json:"ref"`
	Kind    index.Kind `json:"kind"`
	Title   string     `json:"title"`
	Status  string     `json:"status,omitempty"`
	Excerpt string     `json:"excerpt,omitempty"`
	Comment int64      `json:"comment_id,omitempty"`
}

var searchTool = tool.Read(tool.Spec{
	Name:        "search",
	Purpose:     "Search everything by a sentence",
	Description: "Find issues, comments, pages, pull requests and files by meaning, best first. Use for duplicates too.",
}, func(ctx context.Context, call *tool.Call, in searchInput) (searchResult, error) {
	if err := in.check(); err != nil {
		return searchResult{}, err
	}
	if call.Index == nil {
		return (&searcher{call: call, in: in}).answer(ctx)
	}
	return withFreshIndex(ctx, call, func(opened *index.Index, status index.Status) (searchResult, error) {
		return (&searcher{call: call, in: in, index: opened, status: status}).answer(ctx)
	})
})

// typed returns query and also, without blank ones.
func (in searchInput) typed() []string {
	wordings := slices.Concat([]string{in.Query}, in.Also)
	return slices.DeleteFunc(wordings, func(wording string) bool { return text.Tidy(wording) == "" })
}

func (in searchInput) check() error {
	typed := in.typed()
	isTooLong := func(wording string) bool { return utf8.RuneCountInString(wording) > maxWordingCharacters }
	switch {
	case len(typed) == 0 && in.SimilarTo == "":
		return tool.BadInput("Pass query or similar_to. To list issues by their fields, use get_issues.")
	case len(typed) > maxWordings:
		return tool.BadInput("query and also take at most %d wordings together.", maxWordings)
	case slices.ContainsFunc(typed, isTooLong):
		return tool.BadInput("A wording has at most %d characters. Pass the part that tells the most.", maxWordingCharacters)
	case in.Limit < 0:
		return tool.BadInput("limit cannot be negative.")
	}
	return nil
}

// searcher is one search under way.
type searcher struct {
	call *tool.Call
	in   searchInput
	// index is nil where there is none.
	index  *index.Index
	status index.Status

	scope    scope
	wordings []rank.Query
	// keywordTexts are what Backlog's own search is asked, where it is needed.
	keywordTexts []string
	// original is the issue of similar_to.
	original string
}

func (s *searcher) answer(ctx context.Context) (searchResult, error) {
	if err := s.readScope(ctx); err != nil {
		return searchResult{}, err
	}
	if err := s.readWordings(ctx); err != nil {
		return searchResult{}, err
	}
	live, notes, err := s.searchLive(ctx)
	if err != nil {
		return searchResult{}, err
	}
	hits, err := s.rank(ctx, live)
	if err != nil {
		return searchResult{}, err
	}
	answer, err := s.page(hits)
	gaps := gapNotes(s.status, s.scope.projects, s.scope.leftOut, s.scope.hasKind(index.File))
	answer.Index = strings.Join(append(gaps, notes...), " ")
	return answer, err
}

func (s *searcher) readWordings(ctx context.Context) error {
	s.keywordTexts = s.in.typed()
	for _, typed := range s.in.typed() {
		if wording := rank.Parse(typed); len(wording.Terms) > 0 {
			s.wordings = append(s.wordings, wording)
		}
	}
	if s.in.SimilarTo != "" {
		original, err := s.readIssue(ctx, s.in.SimilarTo)
		if err != nil {
			return err
		}
		s.original = original.Ref
		s.keywordTexts = append(s.keywordTexts, original.Title)
		s.wordings = append(s.wordings, rank.Like(original.Title, original.Passages[0].Body))
	}
	if len(s.wordings) == 0 {
		return tool.BadInput("The query has no letters or digits, and only those are searched. get_issues with keyword finds symbols.")
	}
	return nil
}

// readIssue takes an issue from the index if it is there, and else from Backlog.
func (s *searcher) readIssue(ctx context.Context, typed string) (index.Candidate, error) {
	ref, err := s.call.Backlog.IssueRef(typed)
	if err != nil {
		return index.Candidate{}, err
	}
	if s.index != nil {
		issue, found, err := s.index.IssueText(ctx, backlog.IDs(s.status.Projects), ref)
		if found || err != nil {
			return issue, err
		}
	}
	issue, err := s.call.Backlog.Issue(ctx, ref)
	if err != nil {
		return index.Candidate{}, err
	}
	return issueCandidate(issue, s.scope.zone), nil
}

func (s *searcher) rank(ctx context.Context, live []index.Candidate) (hits []index.Hit, err error) {
	accepts := func(entry index.Entry) bool {
		return s.scope.accepts(entry) && (entry.Kind != index.Issue || entry.Ref != s.original)
	}
	search := index.Search{Projects: backlog.IDs(s.scope.projects), Wordings: s.wordings, Accepts: accepts, Live: live}
	if s.index == nil {
		hits = search.RankLive()
	} else {
		hits, err = s.index.Search(ctx, search)
	}
	// No text has its own key, so an issue that is asked for by key is put first.
	if key, isKey := backlog.IssueKey(s.in.Query); isKey && s.scope.hasIssueKey(key) {
		if named, err := s.readIssue(ctx, key); err == nil && accepts(named.Entry) {
			hits = slices.DeleteFunc(hits, func(hit index.Hit) bool { return hit.Kind == index.Issue && hit.Ref == key })
			hits = slices.Insert(hits, 0, index.Hit{Entry: named.Entry})
		}
	}
	return hits, err
}

func (s *searcher) page(hits []index.Hit) (searchResult, error) {
	arguments := s.in
	arguments.Cursor, arguments.Limit = "", 0
	cursorScope := result.TypedScope(arguments)
	var start int64
	if err := result.ReadCursor(s.in.Cursor, cursorScope, &start); err != nil {
		return searchResult{}, err
	}
	limit := s.in.Limit
	if limit == 0 {
		limit = defaultResults
	}
	answer := searchResult{Results: []hitView{}}
	budget := result.FullBudget()
	budget.Reserve(2 * roomForNotes)
	best := hits[:min(len(hits), maxResults)]
	for position := int(start); position < len(best); position++ {
		hit := best[position]
		view := hitView{Ref: hit.Ref, Kind: hit.Kind, Title: hit.Title, Status: hit.Status.Name, Comment: hit.Best.Comment}
		view.Excerpt = hit.Excerpt()
		if len(answer.Results) == limit || !budget.Take(view) {
			answer.Next = result.Cursor(cursorScope, int64(position))
			return answer, nil
		}
		answer.Results = append(answer.Results, view)
	}
	isFiltered := len(s.in.Project)+len(s.in.Kind)+len(s.in.Status) > 0 || s.in.Updated != ""
	switch {
	case len(best) == 0 && isFiltered:
		answer.Note = "Nothing within these filters has these words. Widen them, or try synonyms or the other language in also."
	case len(best) == 0:
		answer.Note = "Nothing has these words. Try synonyms or the other language in also."
	case len(best) == maxResults:
		answer.Note = "Only the best 100 are ranked. Narrow the search for others."
	}
	return answer, nil
}
