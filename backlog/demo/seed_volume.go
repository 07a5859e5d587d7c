package demo

import (
	"fmt"
	"time"
)

func (s *seeder) seedSideProjects(p cast) {
	old := s.as(p.ken, 700, 10).newProject(ArchivedProject, "Old Website", form{}, p.me, p.emma)
	i := s.as(p.ken, 420, 10).issue(old.issueTypes[0], "Redirect the old site to the shop", "Keep the redirects for a year.",
		form{"assigneeId": p.me})
	s.as(p.me, 410, 15).update(i, form{"statusId": statusClosed, "resolutionId": 0})
	old.Archived = true

	hr := s.as(p.ken, 300, 10).newProject(UnjoinedProject, "Hiring", form{})
	s.as(p.ken, 3, 10).issue(hr.issueTypes[0], "Plan the spring interviews", "Two rounds, both remote.", form{})
}

func (s *seeder) seedLongThreads(p cast) {
	reporters := []*user{p.diego, p.emma, p.priya}
	s.as(p.diego, 7, 17)
	thread, count := s.issueNamed(LongThreadIssue), LongThreadComments*s.scale
	// The feed would hold little else, so the thread stays out of it.
	feed := s.activities
	s.activities = nil
	for n := range count {
		s.caller, s.now = reporters[n%len(reporters)], s.now.Add(4*24*time.Hour/time.Duration(count))
		result := "all device tests passed"
		if n%9 == 8 {
			result = "the checkout test timed out on Android and passed on a second run"
		}
		s.recordChange(thread, fmt.Sprintf("Build %d: %s.", n+1, result), nil, nil)
	}
	s.activities = feed
}

// seedScale adds what Options.Scale asks for beyond the long thread and page.
func (s *seeder) seedScale() {
	extra := s.scale - 1
	admin := s.userByID(AdminID)
	for _, i := range where(s.issues, func(i *issue) bool { return i.IssueKey == ReviewIssue || i.IssueKey == BulkReviewIssue }) {
		s.as(admin, 0, 23)
		for n := range ReviewComments * extra {
			s.comment(i, fmt.Sprintf("Follow-up %d: %s", n+1, bulkRemarks[n%len(bulkRemarks)]))
		}
	}
	for _, p := range where(s.projects, func(p *project) bool { return p.ProjectKey == AppProject || p.ProjectKey == BulkProject }) {
		for range len(p.members) * extra {
			n := len(s.users)
			p.members = append(p.members, s.person(fmt.Sprintf("Member %d", n), fmt.Sprintf("member.%d", n), "en"))
		}
	}
	for n := range 5 * extra {
		p := s.as(admin, 100, 10).newProject(fmt.Sprintf("TEAM%d", n+1), fmt.Sprintf("Team project %d", n+1), form{},
			s.userByID(MyID))
		s.issue(p.issueTypes[0], "Agree on the goals for this quarter", "", form{})
	}
}
