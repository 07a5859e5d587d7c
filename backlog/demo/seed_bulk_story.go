package demo

import (
	"slices"
	"time"
)

const (
	resolutionFixed       = 0
	resolutionDuplication = 3
)

// story is the history of one generated issue. Its steps are made first, and given their times at the end.
type story struct {
	*bulk
	issue *issue
	steps []event
}

// tellStory takes a new issue to the status that it has today.
func (b *bulk) tellStory(i *issue, goal int64) {
	s := &story{bulk: b, issue: i}
	if goal == statusClosed && i.DueDate != "" {
		i.DueDate = calendarDate(b.now.AddDate(0, 0, 7+b.random.IntN(21)))
	}
	if i.duplicateOf != nil && goal == statusClosed {
		text := i.duplicateOf.IssueKey + " と同じ内容のため、こちらは閉じます。"
		s.step(i.Assignee, text, s.moveTo(statusClosed), s.resolveAs(b.resolutions[resolutionDuplication]))
	} else {
		s.triage()
		s.progress(goal)
	}
	s.schedule()
}

func (s *story) chance(percent int) bool { return s.random.IntN(100) < percent }

func (s *story) anyone() *user { return oneOf(s.random, s.project.members) }

func (s *story) triage() {
	i := s.issue
	if s.chance(40) {
		s.step(s.anyone(), oneOf(s.random, bulkRemarks))
	}
	if first := s.anyone(); first != i.Assignee && s.chance(15) {
		s.step(first, "", s.line("assigner", first.Name, i.Assignee.Name))
	}
	if s.chance(15) {
		s.ask()
	}
}

func (s *story) progress(goal int64) {
	i := s.issue
	if goal >= statusInProgress {
		if s.chance(10) {
			i.ActualHours = new(0.5) // given when the issue was opened, so no change log has it
		}
		s.step(i.Assignee, "", s.moveTo(statusInProgress))
		s.work()
	}
	for i.DueDate != "" && s.chance(18) {
		s.postpone()
	}
	for goal >= statusInProgress && s.chance(12) {
		s.finish(statusResolved + s.random.Int64N(2))
		s.step(s.anyone(), oneOf(s.random, bulkReopenings), s.moveTo(statusInProgress), s.resolveAs(nil))
		s.work()
	}
	if s.chance(10) {
		s.ask()
	}
	s.finish(goal)
}

// ask mentions somebody, who does not always answer.
func (s *story) ask() {
	asker, asked := s.anyone(), s.anyone()
	if asker == asked {
		return
	}
	s.step(asker, "@"+asked.Name+" "+oneOf(s.random, bulkQuestions))
	s.steps[len(s.steps)-1].mentioned = asked
	if s.chance(65) {
		s.step(asked, oneOf(s.random, bulkAnswers))
	}
}

// work logs hours, mostly by the assignee. Now and then somebody corrects them downwards.
func (s *story) work() {
	for range 1 + s.random.IntN(3) {
		worker, text := s.issue.Assignee, ""
		if s.chance(30) {
			worker = s.anyone()
		}
		if s.chance(25) {
			text = oneOf(s.random, bulkRemarks)
		}
		s.step(worker, text, s.addHours(float64(2+s.random.IntN(11))/2))
		if s.chance(3) {
			s.step(worker, "実績時間の入力を間違えたので直します。", s.addHours(-0.5))
		}
	}
}

func (s *story) addHours(hours float64) *change {
	before := s.issue.ActualHours
	if before != nil {
		hours += *before
	}
	s.issue.ActualHours = &hours
	return s.line("actualHours", displayNumber(before), displayNumber(&hours))
}

func (s *story) postpone() {
	i := s.issue
	before := i.DueDate.date()
	due, _ := time.Parse(time.DateOnly, before)
	i.DueDate = calendarDate(due.AddDate(0, 0, 2+s.random.IntN(12)))
	s.step(i.Assignee, oneOf(s.random, bulkExcuses), s.line("limitDate", before, i.DueDate.date()))
}

func (s *story) finish(goal int64) {
	i := s.issue
	if goal >= statusResolved {
		s.step(i.Assignee, oneOf(s.random, bulkFixes), s.moveTo(statusResolved), s.resolveAs(s.resolutions[resolutionFixed]))
	}
	if goal == statusClosed {
		s.step(i.CreatedUser, "", s.moveTo(statusClosed))
	}
}

func (s *story) moveTo(statusID int64) *change {
	before, after := s.issue.Status, lookUp(s.project.statuses, statusID, "status")
	s.issue.Status = after
	return s.line("status", before.Name, after.Name).withIDs(&before.named, &after.named)
}

func (s *story) resolveAs(resolution *named) *change {
	before := s.issue.Resolution
	s.issue.Resolution = resolution
	return s.line("resolution", displayName(before), displayName(resolution)).withIDs(before, resolution)
}

// lineKey tells the lines of change logs apart.
type lineKey struct{ field, before, after string }

func (s *story) line(field, before, after string) *change {
	key := lineKey{field, before, after}
	if s.logs[key] == nil {
		s.logs[key] = &change{Field: field, OriginalValue: nullable(before), NewValue: nullable(after)}
	}
	return s.logs[key]
}

func (s *story) step(author *user, text string, log ...*change) {
	i := s.issue
	m := &comment{
		ProjectID: i.ProjectID, IssueID: i.ID, Content: nullable(text), ChangeLog: log, CreatedUser: author,
		Stars: []*star{}, Notifications: []*receipt{},
	}
	s.steps = append(s.steps, event{issue: i, comment: m})
}

// schedule spreads the steps over working hours, from the day after the issue was opened until yesterday at the latest.
func (s *story) schedule() {
	const day, dayStart, dayLength = 24 * 60 * 60, 9 * 60 * 60, 10 * 60 * 60
	daysLeft := int(s.today.Sub(s.now) / (24 * time.Hour))
	firstDay := s.today.AddDate(0, 0, -daysLeft).Unix()
	span := min(daysLeft, 3+s.random.IntN(60))
	times := make([]int64, len(s.steps))
	for n := range times {
		times[n] = firstDay + int64(s.random.IntN(span)*day+dayStart+s.random.IntN(dayLength))
	}
	slices.Sort(times)

	i := s.issue
	i.comments = make([]*comment, len(s.steps))
	for n, step := range s.steps {
		step.at = times[n]
		m := step.comment
		m.Created = stampOf(time.Unix(step.at, 0))
		m.Updated = m.Created
		i.comments[n] = m
		i.UpdatedUser, i.Updated = m.CreatedUser, m.Created
		s.events = append(s.events, step)
	}
}
