package demo

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// seeder writes the sample content through the API's own handlers, so that
// change logs, activities and notifications agree with it.
type seeder struct {
	call
	today   time.Time // midnight in the space's zone
	started time.Time
	scale   int
	project *project // the one being written
}

// form holds parameters as Go values: text, numbers, entities, or lists of them.
type form map[string]any

func seed(options Options) *space {
	zone := time.FixedZone(TimeZone, 9*60*60)
	now := options.Now().In(zone)
	s := &seeder{today: time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, zone), started: now, scale: options.Scale}
	s.space = &space{
		baseURL: options.Origin + options.Prefix, zone: zone, created: stampOf(s.today.AddDate(-3, 0, 0)),
		lastIDs: map[int64]int64{}, issuesByID: map[int64]*issue{},
	}
	s.priorities = []*named{newNamed(priorityHigh, "High"), newNamed(priorityNormal, "Normal"), newNamed(priorityLow, "Low")}
	for id, name := range []string{"Fixed", "Won't Fix", "Invalid", "Duplication", "Cannot Reproduce"} {
		s.resolutions = append(s.resolutions, newNamed(int64(id), name))
	}
	people := s.seedPeople()
	s.startBlock(appBlock)
	s.seedApp(people)
	s.startBlock(japaneseBlock)
	s.seedShop(people)
	s.startBlock(secretBlock)
	s.seedSecret(people)
	s.startBlock(otherBlock)
	s.seedSideProjects(people)
	if options.Bulk > 0 {
		s.seedBulk(people, options.Bulk)
	}
	s.seedLongThreads(people)
	s.seedScale()
	s.settleFeeds()
	return s.space
}

func (s *seeder) startBlock(block int64) {
	for kind := int64(issueIDs); kind < endOfIDs; kind += issueIDs {
		s.lastIDs[kind] = kind + block
	}
}

// settleFeeds numbers the feeds by time, since projects are written one after
// another, and marks all but the last days' notifications as read.
func (s *seeder) settleFeeds() {
	slices.SortStableFunc(s.activities, func(a, b *activity) int { return cmp.Compare(a.Created, b.Created) })
	for _, a := range s.activities {
		a.ident = s.newID(activityIDs)
	}
	slices.SortStableFunc(s.notifications, func(a, b *notification) int { return cmp.Compare(a.Created, b.Created) })
	for _, n := range s.notifications {
		n.ident = s.newID(notificationIDs)
		n.AlreadyRead = n.Created < stampOf(s.today.AddDate(0, 0, -1))
		n.ResourceAlreadyRead = n.Created < stampOf(s.today.AddDate(0, 0, -3))
	}
}

// as sets who acts next, and when. Today's hours are squeezed into the part of
// the day that has passed, so nothing lies in the future.
func (s *seeder) as(u *user, daysAgo int, hour float64) *seeder {
	length := 24 * time.Hour
	if daysAgo == 0 {
		length = s.started.Sub(s.today)
	}
	s.caller, s.now = u, s.today.AddDate(0, 0, -daysAgo).Add(time.Duration(float64(length)*hour/24))
	return s
}

func (s *seeder) date(daysFromToday int) string {
	return s.today.AddDate(0, 0, daysFromToday).Format(time.DateOnly)
}

func (s *seeder) do(method, path string, params form) any {
	values := make(url.Values, len(params))
	for name, value := range params {
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		values[name] = convert(list, func(value any) string {
			if entity, ok := value.(identified); ok {
				return formatID(entity.identity())
			}
			return fmt.Sprint(value)
		})
	}
	in := directRequest(method, path, values)
	in.file = s.file
	_, result := s.dispatch(in)
	return result
}

func (s *seeder) newProject(key, name string, settings form, members ...*user) *project {
	settings["key"], settings["name"] = key, name
	s.project = s.do("POST", "/projects", settings).(*project)
	s.project.members = append(s.project.members, members...)
	s.project.administrators = []*user{s.caller}
	return s.project
}

func (s *seeder) inJapanese() {
	for i, name := range []string{"未対応", "処理中", "処理済み", "完了"} {
		s.project.statuses[i].Name = name
	}
	for i, name := range []string{"タスク", "バグ", "要望", "その他"} {
		s.project.issueTypes[i].Name = name
	}
}

func (s *seeder) add(kind string, params form) any {
	return s.do("POST", "/projects/"+s.project.ProjectKey+"/"+kind, params)
}

func (s *seeder) category(name string) *category {
	return s.add("categories", form{"name": name}).(*category)
}

func (s *seeder) version(name, description string, start, end int) *version {
	return s.add("versions", form{"name": name, "description": description, "startDate": s.date(start),
		"releaseDueDate": s.date(end)}).(*version)
}

func (s *seeder) customField(typeID int, name string, items ...string) *customField {
	p := s.project
	f := &customField{setting: setting{named{s.newID(settingIDs), name}, p.ID, len(p.customFields)}, TypeID: typeID,
		ApplicableIssueTypes: []int64{}}
	for i, label := range items {
		f.Items = append(f.Items, &item{*newNamed(int64(i+1), label), i})
	}
	if typeID >= fieldSingleList {
		f.AllowAddItem = new(false)
	}
	if typeID >= fieldCheckbox {
		f.AllowInput = new(true)
	}
	p.customFields = append(p.customFields, f)
	return f
}

func (s *seeder) issue(kind *issueType, summary, description string, params form) *issue {
	params["projectId"], params["issueTypeId"], params["summary"], params["description"] = s.project, kind, summary, description
	if params["priorityId"] == nil {
		params["priorityId"] = priorityNormal
	}
	return s.do("POST", "/issues", params).(*issue)
}

func (s *seeder) update(i *issue, params form) { s.do("PATCH", "/issues/"+i.IssueKey, params) }

func (s *seeder) comment(i *issue, text string, files ...*attachment) *comment {
	return s.do("POST", "/issues/"+i.IssueKey+"/comments", form{"content": text, "attachmentId[]": s.uploaded(files...)}).(*comment)
}

func (s *seeder) relate(a, b *issue) {
	s.do("POST", "/issues/"+a.IssueKey+"/relatedIssues", form{"targetIssueId": b})
}

func (s *seeder) watch(i *issue, note string) {
	s.do("POST", "/watchings", form{"issueIdOrKey": i.IssueKey, "note": note})
}

func (s *seeder) star(parameter string, target identified) {
	s.do("POST", "/stars", form{parameter: target})
}

// uploaded returns values for attachmentId[].
func (s *seeder) uploaded(files ...*attachment) []any {
	return convert(files, func(file *attachment) any {
		s.file = file
		return s.upload().(object)["id"]
	})
}

func mention(u *user) string { return Mention(u.ID) }

func lines(text ...string) string { return strings.Join(text, "\n") }
