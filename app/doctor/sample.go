package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

const (
	pageSize = 100
	// More project ids than this would make an address too long for some servers.
	sampledProjects = 50
	// A wiki page or pull request is looked for in this many projects.
	searchedProjects = 3
)

// sample is what the doctor found in a space, to run tools on and to test assumptions with.
// It takes issues and pages from visible projects only.
type sample struct {
	client   *backlog.Client
	zone     *time.Location
	projects []backlog.Project // those with the latest changes first

	newest []backlog.Issue // by the time of their last change
	oldest []backlog.Issue // by the time of their creation

	wikiProject, documentProject, gitProject *backlog.Project
	wikis                                    []backlog.Wiki
	documents                                []backlog.Document
	repository                               string
	pullRequests                             []backlog.PullRequest

	threads map[int64][]backlog.Comment // the newest comments of an issue, by its id
	records int                         // how many were read
	misfits map[string]int              // how many had a field of an unexpected type, by its description
}

// takeSample fails only if the space, its projects or its issues cannot be read.
// Whatever else fails shows when its tool runs.
func takeSample(ctx context.Context, client *backlog.Client, guard backlog.Guard) (*sample, error) {
	session := client.Session(guard)
	projects, err := session.Projects().Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	zone, err := session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	s := &sample{client: client, zone: zone, threads: map[int64][]backlog.Comment{}, misfits: map[string]int{}}
	s.projects = slices.DeleteFunc(slices.Clone(projects), func(project backlog.Project) bool { return project.Archived })
	s.projects = s.projects[:min(len(s.projects), sampledProjects)]
	if len(s.projects) == 0 {
		return s, nil
	}
	if s.newest, err = s.issues(ctx, "sort", "updated", "order", "desc"); err != nil {
		return nil, err
	}
	if s.oldest, err = s.issues(ctx, "sort", "created", "order", "asc"); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.projects, func(a, b backlog.Project) int { return s.idleness(a) - s.idleness(b) })
	s.findWikis(ctx)
	s.findDocuments(ctx)
	s.findPullRequests(ctx)
	return s, nil
}

// idleness is the place of a project's first issue among the newest.
func (s *sample) idleness(project backlog.Project) int {
	if at := slices.IndexFunc(s.newest, func(issue backlog.Issue) bool { return issue.ProjectID == project.ID }); at >= 0 {
		return at
	}
	return len(s.newest)
}

// using returns the first few projects that have not switched a feature off.
func (s *sample) using(flag func(backlog.Project) *bool) []backlog.Project {
	projects := slices.DeleteFunc(slices.Clone(s.projects), func(project backlog.Project) bool {
		return flag(project) != nil && !*flag(project)
	})
	return projects[:min(len(projects), searchedProjects)]
}

func (s *sample) findWikis(ctx context.Context) {
	for _, project := range s.using(func(project backlog.Project) *bool { return project.UseWiki }) {
		s.wikiProject = &project
		s.wikis, _ = list[backlog.Wiki](ctx, s, "/wikis", query("projectIdOrKey", project.Key))
		if len(s.wikis) > 0 {
			return
		}
	}
}

func (s *sample) findDocuments(ctx context.Context) {
	for _, project := range s.using(func(project backlog.Project) *bool { return project.UseDocuments }) {
		documents, err := list[backlog.Document](ctx, s, "/documents", query("projectId[]", project.ID, "offset", 0))
		if errors.Is(err, backlog.ErrUnsupported) {
			return
		}
		s.documentProject, s.documents = &project, documents
		if len(documents) > 0 {
			return
		}
	}
}

func (s *sample) findPullRequests(ctx context.Context) {
	for _, project := range s.using(func(project backlog.Project) *bool { return project.UseGit }) {
		repositories, _ := list[backlog.Repository](ctx, s, backlog.Path("/projects/%s/git/repositories", project.Key), nil)
		if len(repositories) == 0 {
			continue
		}
		latest := slices.MaxFunc(repositories, func(a, b backlog.Repository) int { return a.PushedAt.Compare(b.PushedAt) })
		s.gitProject, s.repository = &project, latest.Name
		s.pullRequests, _ = list[backlog.PullRequest](ctx, s, backlog.PullRequestsPath(project.Key, latest.Name), nil)
		if len(s.pullRequests) > 0 {
			return
		}
	}
}

// query takes names and values in turn.
func query(pairs ...any) url.Values {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Add(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	return values
}

// issueQuery is query within the sampled projects.
func (s *sample) issueQuery(pairs ...any) url.Values {
	values := query(pairs...)
	for _, project := range s.projects {
		values.Add("projectId[]", strconv.FormatInt(project.ID, 10))
	}
	return values
}

// issues reads one full page.
func (s *sample) issues(ctx context.Context, pairs ...any) ([]backlog.Issue, error) {
	if len(s.projects) == 0 {
		return nil, nil
	}
	return list[backlog.Issue](ctx, s, "/issues", s.issueQuery(append(pairs, "count", pageSize)...))
}

// thread reads an issue's newest comments once, newest first.
func (s *sample) thread(ctx context.Context, issueID int64) ([]backlog.Comment, error) {
	if comments, read := s.threads[issueID]; read {
		return comments, nil
	}
	comments, err := list[backlog.Comment](ctx, s, backlog.Path("/issues/%s/comments", issueID), query("count", pageSize))
	if err == nil {
		s.threads[issueID] = comments
	}
	return comments, err
}

// activities reads the newest entries of one type, in the sampled projects.
func (s *sample) activities(ctx context.Context, kind int) ([]backlog.Activity, error) {
	feed, err := list[backlog.Activity](ctx, s, "/space/activities", query("activityTypeId[]", kind, "count", pageSize))
	return slices.DeleteFunc(feed, func(entry backlog.Activity) bool {
		return !slices.ContainsFunc(s.projects, func(project backlog.Project) bool { return project.ID == entry.Project.ID })
	}), err
}

func read[T any](ctx context.Context, s *sample, path string, query url.Values) (value T, err error) {
	body, err := s.client.Probe(ctx, path, query)
	if err == nil && json.Unmarshal(body, &value) != nil {
		err = backlog.Errorf(backlog.BadReply, "The reply has another shape than expected.")
	}
	return value, err
}

// list reads records as the client's own types, and notes each field that does not fit them.
func list[T any](ctx context.Context, s *sample, path string, query url.Values) ([]T, error) {
	raw, err := read[[]json.RawMessage](ctx, s, path, query)
	records := make([]T, len(raw))
	for i := range raw {
		s.records++
		if err := json.Unmarshal(raw[i], &records[i]); err != nil {
			_, kind, _ := strings.Cut(fmt.Sprintf("%T", records[i]), ".")
			s.misfits[kind+describeMisfit(err)]++
		}
	}
	return records, err
}

// describeMisfit names the field and the JSON type that it came as. The error's own text may quote the value.
func describeMisfit(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		jsonType, _, _ := strings.Cut(wrong.Value, " ")
		return "." + wrong.Field + ": " + jsonType
	}
	return ": date"
}

func (s *sample) shapeChecks() []Check {
	if len(s.misfits) == 0 {
		return []Check{found("shapes_ok", strconv.Itoa(s.records), nil)}
	}
	var checks []Check
	for _, field := range slices.Sorted(maps.Keys(s.misfits)) {
		checks = append(checks, found("shape_unexpected", fmt.Sprintf("%s, %d/%d", field, s.misfits[field], s.records), nil))
	}
	return checks
}
