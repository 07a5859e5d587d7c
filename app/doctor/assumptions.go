package doctor

import "context"

// verdict is what a space shows about an assumption. It ends the code of the finding.
type verdict string

const (
	holds     verdict = "holds"
	fails     verdict = "fails"
	unsettled verdict = "unsettled" // the space has no content that would show it
)

// outcome is a verdict, and any count that the finding's sentence has a place for.
type outcome struct {
	verdict verdict
	count   string
}

func verdictOf(held bool) outcome {
	if held {
		return outcome{verdict: holds}
	}
	return outcome{verdict: fails}
}

var undecided = outcome{verdict: unsettled}

// assumption is something that Nulab's reference leaves open, and that reads can settle.
type assumption struct {
	code string
	test func(*sample, context.Context) (outcome, error)
	// matters is whether answers can be wrong or calls fail where it does not hold. Otherwise the program copes.
	matters bool
	// The findings: what is so where it holds, what is so where it fails, and the open question.
	held, failed, question string
}

func (a assumption) check(ctx context.Context, s *sample) Check {
	got, err := a.test(s, ctx)
	if err != nil {
		got = undecided
	}
	return found(a.code+"_"+string(got.verdict), got.count, reasonOf(err))
}

func (a assumption) findings() map[string]finding {
	failure := finding{"backlog", OK, a.failed, ""}
	if a.matters {
		failure.status, failure.fix = Warning, sendReport
	}
	return map[string]finding{
		a.code + "_" + string(holds):     {"backlog", OK, a.held, ""},
		a.code + "_" + string(fails):     failure,
		a.code + "_" + string(unsettled): {"backlog", OK, "Not settled here: " + a.question + ".", ""},
	}
}

func assumptions() []assumption {
	return []assumption{
		{code: "order", test: (*sample).testOrder, matters: true,
			held:     "Issues come in the order that is asked for.",
			failed:   "Issues do not come in the order that is asked for.",
			question: "whether issues come in the order that is asked for"},
		{code: "priority_order", test: (*sample).testPriorityOrder,
			held:     "Ascending order puts High priority first.",
			failed:   "Ascending order puts High priority last.",
			question: "which way priorities sort"},
		{code: "empty_order", test: (*sample).testEmptyOrder,
			held:     "Ascending order puts issues with no due date first.",
			failed:   "Ascending order puts issues with no due date last.",
			question: "where issues with no due date sort"},
		{code: "pull_request_order", test: (*sample).testPullRequestOrder, matters: true,
			held:     "Pull requests come newest first.",
			failed:   "Pull requests do not come newest first.",
			question: "the order of pull requests"},
		{code: "offset", test: (*sample).testOffset, matters: true,
			held:     "Paging reaches the last of {subject} issues.",
			failed:   "Paging does not reach the last of {subject} issues.",
			question: "whether paging reaches the last issue"},
		{code: "comment_bounds", test: (*sample).testCommentBounds, matters: true,
			held:     "On comments, minId and maxId leave their own entry out.",
			failed:   "On comments, minId or maxId includes its own entry.",
			question: "whether minId and maxId include their own comment"},
		{code: "feed_bounds", test: (*sample).testFeedBounds,
			held:     "On activities, minId and maxId leave their own entry out.",
			failed:   "On activities, minId or maxId includes its own entry.",
			question: "whether minId and maxId include their own activity"},
		{code: "notification_bounds", test: (*sample).testNotificationBounds,
			held:     "On notifications, minId and maxId leave their own entry out.",
			failed:   "On notifications, minId or maxId includes its own entry.",
			question: "whether minId and maxId include their own notification"},
		{code: "id_filter", test: (*sample).testIDFilter, matters: true,
			held:     "The issue list filters by id.",
			failed:   "The issue list does not filter by id.",
			question: "whether the issue list filters by id"},
		{code: "all_projects", test: (*sample).testAllProjects, matters: true,
			held:     "Issues can be counted without naming a project.",
			failed:   "Issues cannot be counted without naming a project.",
			question: "whether issues can be counted without naming a project"},
		{code: "day_zone", test: (*sample).testDayZone, matters: true,
			held:     "Date filters count days in the space's time zone.",
			failed:   "Date filters count days in another time zone than the space's.",
			question: "the time zone of date filters"},
		{code: "last_day", test: (*sample).testLastDay, matters: true,
			held:     "A range of dates includes its first and last day.",
			failed:   "A range of dates leaves out its first or last day.",
			question: "whether a range of dates includes its first and last day"},
		{code: "calendar_dates", test: (*sample).testCalendarDates,
			held:     "Due dates come as midnight UTC.",
			failed:   "Due dates come with another time than midnight UTC.",
			question: "the time that due dates come with"},
		{code: "comment_updates", test: (*sample).testCommentUpdates, matters: true,
			held:     "A new comment moves the time of its issue's last update.",
			failed:   "A new comment does not move the time of its issue's last update.",
			question: "whether a new comment moves the time of its issue's last update"},
		{code: "edit_is_silent", test: (*sample).testEditIsSilent,
			held:     "An edited comment does not move the time of its issue's last update.",
			failed:   "An edited comment moves the time of its issue's last update.",
			question: "whether an edited comment moves the time of its issue's last update"},
		{code: "bulk_old_values", test: (*sample).testBulkOldValues, matters: true,
			held:     "The change log of a bulk update has the earlier values.",
			failed:   "The change log of a bulk update lacks the earlier values.",
			question: "whether the change log of a bulk update has the earlier values"},
		{code: "feed_reach", test: (*sample).testFeedReach,
			held:     "The activity feed goes back {subject} days, as far as the oldest issue.",
			failed:   "The activity feed goes back {subject} days. Older entries have been dropped.",
			question: "how far back the activity feed goes"},
		{code: "wiki_list", test: (*sample).testWikiList,
			held:     "The list of wiki pages leaves out their text.",
			failed:   "The list of wiki pages holds their text.",
			question: "whether the list of wiki pages holds their text"},
		{code: "key_header", test: (*sample).testKeyHeader,
			held:     "The host takes the API key in a header.",
			failed:   "The host is too old to take the API key in a header, so it goes in the address.",
			question: "where the host takes the API key"},
		{code: "related_issues", test: (*sample).testRelatedIssues,
			held:     "The host has related issues.",
			failed:   "The host is too old to have related issues.",
			question: "whether the host has related issues"},
		{code: "document_count", test: (*sample).testDocumentCount,
			held:     "The host counts documents.",
			failed:   "The host is too old to count documents.",
			question: "whether the host counts documents"},
		{code: "rate_limits", test: (*sample).testRateLimits,
			held:     "The rate limits for reads, searches and writes are {subject} a minute.",
			failed:   "The host reports no rate limits.",
			question: "the rate limits"},
	}
}
