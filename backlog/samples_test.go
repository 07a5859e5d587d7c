package backlog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"backlog-mcp/internal/shareddata"
)

// sample reads a reply recorded by Nulab's backlog4j.
func sample[T any](t *testing.T, name string) T {
	t.Helper()
	body, err := os.ReadFile(shareddata.Path(t, "backlog-responses", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	value, err := decode[T](reply{body: body})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return value
}

func namedSamples[T Named](t *testing.T, one, many string) {
	t.Helper()
	items := sample[[]T](t, many)
	if one != "" {
		items = append(items, sample[T](t, one))
	}
	for _, name := range Names(items) {
		if name == "" {
			t.Errorf("%s has an item with no name", many)
		}
	}
}

func TestRecordedRepliesDecode(t *testing.T) {
	namedSamples[Item](t, "category", "categories")
	namedSamples[CustomField](t, "custom_field", "custom_fields")
	namedSamples[Status](t, "", "custom_statuses")
	namedSamples[Status](t, "", "statuses")
	namedSamples[Repository](t, "", "git_repositories")
	namedSamples[IssueType](t, "issue_type", "issue_types")
	namedSamples[Priority](t, "", "priorities")
	namedSamples[Project](t, "project", "projects")
	namedSamples[Resolution](t, "", "resolutions")
	namedSamples[SharedFile](t, "shared_file", "shared_files")
	namedSamples[User](t, "user", "users")
	namedSamples[Version](t, "version", "versions")
	namedSamples[Wiki](t, "wiki", "wikis")
	if space := sample[zonedSpace](t, "space"); space.zone.String() != "Asia/Tokyo" {
		t.Errorf("zone %v", space.zone)
	}
	for _, issue := range append(sample[[]Issue](t, "issues"), sample[Issue](t, "issue")) {
		if _, ok := IssueKey(issue.Key); !ok || issue.Status.Name == "" || issue.Created.IsZero() {
			t.Errorf("issue %+v", issue)
		}
	}
	for _, comment := range append(sample[[]Comment](t, "issue_comments"), sample[Comment](t, "issue_comment")) {
		if comment.ID == 0 || comment.CreatedBy.Name == "" {
			t.Errorf("comment %+v", comment)
		}
	}
	for _, notification := range sample[[]Notification](t, "notifications") {
		if notification.Project.Key == "" {
			t.Errorf("notification %+v", notification)
		}
	}
	activities := sample[[]Activity](t, "activities")
	names, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "backlog-responses"), "activity_*.json"))
	for _, name := range names {
		activities = append(activities, sample[Activity](t, strings.TrimSuffix(filepath.Base(name), ".json")))
	}
	for _, activity := range activities {
		if activity.Type == 0 || activity.Project.Key == "" {
			t.Errorf("activity %+v", activity)
		}
	}
}

func TestRecordedCustomValuesOfEveryType(t *testing.T) {
	types := map[FieldType]bool{}
	for _, value := range sample[Issue](t, "custom_field_issue").CustomFields {
		types[value.Type] = value.Text(time.UTC) != "" || value.Type.HasOptions() && len(value.Options()) > 0
	}
	for fieldType := TextField; fieldType <= RadioField; fieldType++ {
		if !types[fieldType] {
			t.Errorf("no value was read for type %d", fieldType)
		}
	}
}
