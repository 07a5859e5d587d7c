package demo

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// One generated issue in this many reports an earlier one again.
const duplicateEvery = 25

// bulk is project BULK while it is being written. It builds issues and comments
// directly, since the API's handlers would take too long for 100,000 of them.
type bulk struct {
	*seeder
	random      *rand.Rand
	environment *customField
	written     []*issue
	events      []event
	logs        map[lineKey]*change // change log lines are alike, so issues share them
}

// event is the creation of an issue, or a comment on it.
type event struct {
	at        int64 // Unix seconds
	issue     *issue
	comment   *comment
	mentioned *user
}

func (s *seeder) seedBulk(p cast, count int) {
	settings := form{"chartEnabled": true, "subtaskingEnabled": true, "grandchildIssueEnabled": true}
	s.as(p.ken, 130, 10).newProject(BulkProject, "基幹システム保守", settings,
		p.me, p.yamada, p.suzuki, p.takahashi, p.ito, p.watanabe, p.sato)
	s.inJapanese()
	s.category("フロントエンド")
	s.category("バックエンド")
	s.category("インフラ")
	s.version("リリース 1.9", "法改正への対応", -120, -31)
	s.version(BulkMilestone, "画面と帳票の改善", -30, 30)
	s.version("リリース 2.1", "性能の改善", 31, 90)
	b := &bulk{seeder: s, random: rand.New(rand.NewPCG(600, 44)), logs: map[lineKey]*change{}}
	b.environment = s.customField(fieldSingleList, BulkField, "本番", "ステージング", "開発")
	s.customField(fieldText, "問い合わせ番号")

	for n := range count {
		// Issues are opened in working hours, from 120 to 10 days ago.
		hour := 9 + float64(n*110%count)/float64(count)*9
		s.as(oneOf(b.random, s.project.members), 120-n*110/count, hour)
		b.addIssue(n)
	}
	b.publishEvents()
	if count >= 7 {
		b.discuss(b.written[1], b.written[5:7])
	}
}

func (b *bulk) addIssue(n int) {
	i := b.newIssue(n)
	goal := b.chooseGoal(i, n)
	switch n {
	case 1:
		i.setParent(b.written[0])
		i.Assignee, i.Priority = b.project.members[2], b.priorities[1]
	case 2, 3, 4:
		i.setParent(b.written[1])
	}
	b.register(i)
	b.written = append(b.written, i)
	b.events = append(b.events, event{at: b.now.Unix(), issue: i})
	// The thread of BulkReviewIssue is written by discuss.
	if i.IssueKey != BulkReviewIssue {
		b.tellStory(i, goal)
	}
}

func (b *bulk) newIssue(n int) *issue {
	p := b.project
	i := b.blankIssue(p)
	i.Summary, i.Description = reportNumbered(n).text(oneOf(b.random, bulkRemarks))
	if n%duplicateEvery == duplicateEvery-1 {
		original := n - 1 - b.random.IntN(duplicateEvery-1)
		i.duplicateOf = b.written[original]
		i.Summary, i.Description = reportNumbered(original).reworded()
	}
	i.IssueType = oneOf(b.random, p.issueTypes[:3])
	i.Priority = oneOf(b.random, b.priorities)
	i.Assignee = oneOf(b.random, p.members)
	i.Category = []*category{oneOf(b.random, p.categories)}
	i.Milestone = []*version{oneOf(b.random, p.versions)}
	i.EstimatedHours = new(float64(1 + b.random.IntN(16)))
	i.CustomFields = []customValue{
		{field: b.environment, items: []*item{oneOf(b.random, b.environment.Items)}},
		{field: p.customFields[1]},
	}
	if n%5 != 4 {
		i.DueDate = calendarDate(b.today.AddDate(0, 0, b.random.IntN(60)-15))
	}
	return i
}

// chooseGoal picks the status that the issue is in today. It spreads
// the open issues of the owner of APIKey evenly, BulkMyOpen in each 600.
func (b *bulk) chooseGoal(i *issue, n int) int64 {
	me := b.userByID(MyID)
	switch {
	case (n+1)*BulkMyOpen/600 > n*BulkMyOpen/600:
		i.Assignee = me
		return oneOf(b.random, b.project.statuses[:3]).ID
	case i.Assignee == me:
		return statusClosed
	}
	return oneOf(b.random, b.project.statuses).ID
}

func calendarDate(day time.Time) nullable { return nullable(day.Format(time.DateOnly) + "T00:00:00Z") }

// publishEvents numbers the comments in order of time, sends their notifications, and puts the newest in the feed.
func (b *bulk) publishEvents() {
	slices.SortStableFunc(b.events, func(x, y event) int { return cmp.Compare(x.at, y.at) })
	firstInFeed := len(b.events) - maxFeed
	for n, e := range b.events {
		b.caller, b.now = e.issue.CreatedUser, time.Unix(e.at, 0)
		if e.comment != nil {
			b.caller = e.comment.CreatedUser
			e.comment.ident = b.newID(commentIDs)
		}
		if e.mentioned != nil {
			b.send(notification{Project: b.project, Issue: e.issue, Comment: e.comment}, e.mentioned, reasonCommented)
		}
		switch {
		case n < firstInFeed:
		case e.comment == nil:
			b.announce(b.project, activityIssueCreated, e.issue.activity())
		default:
			b.announceComment(e.issue, e.comment, nil)
		}
	}
}

func (b *bulk) discuss(i *issue, related []*issue) {
	for _, other := range related {
		b.relate(i, other)
	}
	changes := map[int]form{
		1:  {"statusId": statusInProgress},
		4:  {"priorityId": priorityHigh},
		7:  {"dueDate": b.date(50)},
		10: {"description": strings.Replace(i.Description, "担当者の権限", "管理者の権限", 1)},
		14: {"statusId": statusResolved, "actualHours": 6},
	}
	for n := range ReviewComments {
		b.as(b.project.members[n%BulkMembers], 9-n/2, 10+float64(n%2)*5)
		text := bulkRemarks[n%len(bulkRemarks)]
		if params, ok := changes[n]; ok {
			params["comment"] = text
			b.update(i, params)
		} else {
			b.comment(i, text)
		}
	}
}
