package demo

import "slices"

type repository struct {
	named
	ProjectID    int64    `json:"projectId"`
	Description  string   `json:"description"`
	HookURL      nullable `json:"hookUrl"`
	HTTPURL      string   `json:"httpUrl"`
	SSHURL       string   `json:"sshUrl"`
	DisplayOrder int      `json:"displayOrder"`
	PushedAt     nullable `json:"pushedAt"`
	audit

	project *project
}

type pullRequest struct {
	ident
	ProjectID    int64    `json:"projectId"`
	RepositoryID int64    `json:"repositoryId"`
	Number       int64    `json:"number"`
	Summary      string   `json:"summary"`
	Description  string   `json:"description"`
	Base         string   `json:"base"`
	Branch       string   `json:"branch"`
	Status       *named   `json:"status"`
	Assignee     *user    `json:"assignee"`
	Issue        *issue   `json:"issue"`
	BaseCommit   nullable `json:"baseCommit"`
	BranchCommit nullable `json:"branchCommit"`
	MergeCommit  nullable `json:"mergeCommit"`
	CloseAt      nullable `json:"closeAt"`
	MergeAt      nullable `json:"mergeAt"`
	audit
	Attachments []*attachment `json:"attachments"`
	Stars       []*star       `json:"stars"`

	repository *repository
	comments   []*comment
}

func (r *repository) brief() object {
	return object{"id": r.ID, "name": r.Name, "description": r.Description}
}

func (c *call) pathRepositories() []*repository {
	p := c.pathProject()
	requireFeature(p.UseGit)
	return orEmpty(p.repositories)
}

func (c *call) pathRepository() *repository {
	for _, r := range c.pathRepositories() {
		if r.Name == c.arg("repo") || formatID(r.ID) == c.arg("repo") {
			return r
		}
	}
	panic(notFound("repository"))
}

func (c *call) getRepositories() any { return c.pathRepositories() }

func (c *call) getRepository() any { return c.pathRepository() }

func (c *call) pathPullRequests() []*pullRequest {
	r := c.pathRepository()
	return where(c.pullRequests, func(pr *pullRequest) bool { return pr.repository == r })
}

func (c *call) pathPullRequest() *pullRequest {
	all, number := c.pathPullRequests(), c.argID("number")
	if number < 1 || number > int64(len(all)) {
		panic(notFound("pull request"))
	}
	return all[number-1]
}

func (c *call) searchPullRequests() []*pullRequest {
	statuses, assignees, issues, authors := c.ids("statusId[]"), c.ids("assigneeId[]"), c.ids("issueId[]"), c.ids("createdUserId[]")
	return where(c.pathPullRequests(), func(pr *pullRequest) bool {
		return allows(statuses, pr.Status.ID) && allows(authors, pr.CreatedUser.ID) &&
			(assignees == nil || pr.Assignee != nil && allows(assignees, pr.Assignee.ID)) &&
			(issues == nil || pr.Issue != nil && allows(issues, pr.Issue.ID))
	})
}

// getPullRequests is always newest first: the endpoint has no order parameter.
func (c *call) getPullRequests() any {
	found := c.searchPullRequests()
	if !c.quirks.PullRequestsOldestFirst {
		slices.Reverse(found)
	}
	found = found[min(c.offset(), len(found)):]
	return found[:min(c.pageSize(), len(found))]
}

func (c *call) countPullRequests() any { return countOf(c.searchPullRequests()) }

func (c *call) getPullRequest() any { return c.pathPullRequest() }

func (c *call) addPullRequest() any {
	r := c.pathRepository()
	pr := &pullRequest{
		ProjectID: r.ProjectID, RepositoryID: r.ID, Number: int64(len(c.pathPullRequests()) + 1), Base: c.text("base"),
		Branch: c.text("branch"),
		Status: newNamed(1, "Open"), audit: c.newAudit(), Stars: []*star{}, repository: r,
	}
	if pr.Base == pr.Branch {
		panic(badParameter("branch"))
	}
	c.fillPullRequest(pr)
	recipients := c.recipients(r.project, c.text("description"))
	pr.Attachments, pr.ident = c.claimUploads(nil), c.newID(gitIDs)
	c.pullRequests = append(c.pullRequests, pr)
	c.announce(r.project, activityPullAdded, pr.activity(nil))
	c.notify(pr.notification(nil), recipients, reasonPullAdded, pr.Assignee, reasonPullAssigned)
	return pr
}

func (c *call) updatePullRequest() any {
	pr := c.pathPullRequest()
	draft := *pr
	c.fillPullRequest(&draft)
	var log changeLog
	log.note("summary", pr.Summary, draft.Summary)
	log.note("description", pr.Description, draft.Description)
	log.noteUser("assignee", pr.Assignee, draft.Assignee)
	log.note("issue", pr.Issue.key(), draft.Issue.key())
	text := c.limitedText("comment", maxComment)
	if len(log) == 0 && text == "" {
		panic(invalid("No difference"))
	}
	recipients := c.recipients(pr.repository.project, text, c.text("description"))
	var newAssignee *user
	if draft.Assignee != pr.Assignee {
		newAssignee = draft.Assignee
	}
	*pr = draft
	m := c.recordPullChange(pr, activityPullUpdated, text, log)
	c.notify(pr.notification(m), recipients, reasonPullUpdated, newAssignee, reasonPullAssigned)
	return pr
}

func (c *call) fillPullRequest(pr *pullRequest) {
	p := pr.repository.project
	if c.has("summary") {
		pr.Summary = c.title("summary")
	}
	if c.has("description") {
		pr.Description, _ = c.expandMentions(p, c.limitedText("description", maxDescription))
	}
	if c.has("assigneeId") {
		pr.Assignee = pick(c, "assigneeId", p.members)
	}
	if c.has("issueId") {
		pr.Issue = c.formIssue("issueId")
	}
}

func (c *call) recordPullChange(pr *pullRequest, kind int, text string, log changeLog) *comment {
	m := c.newComment(pullCommentIDs, pr.repository.project, text, orEmpty(log))
	pr.comments = append(pr.comments, m)
	c.touch(&pr.audit)
	c.announce(pr.repository.project, kind, pr.activity(m))
	return m
}

func (pr *pullRequest) notification(m *comment) notification {
	return notification{Project: pr.repository.project, PullRequest: pr, PullRequestComment: m, Repository: pr.repository.brief()}
}

func (pr *pullRequest) activity(m *comment) object {
	content := object{
		"id": pr.ID, "number": pr.Number, "summary": pr.Summary, "description": pr.Description,
		"comment": nil, "changes": []object{}, "issue": nil, "repository": pr.repository.brief(),
	}
	if m != nil {
		content["comment"], content["changes"] = m.activity(), m.ChangeLog.activity()
	}
	if pr.Issue != nil {
		linked := pr.Issue.activity()
		linked["issue_key"] = pr.Issue.IssueKey
		content["issue"] = linked
	}
	return content
}

func (c *call) getPullComments() any { return commentPage(c, c.pathPullRequest().comments) }

func (c *call) countPullComments() any { return countOf(c.pathPullRequest().comments) }

func (c *call) addPullComment() any {
	pr, text := c.pathPullRequest(), c.limitedText("content", maxComment)
	recipients := c.recipients(pr.repository.project, text)
	var log changeLog
	for _, file := range c.claimUploads(pr.Attachments) {
		pr.Attachments = append(pr.Attachments, file)
		log.note("attachment", "", file.Name)
	}
	m := c.recordPullChange(pr, activityPullCommented, text, log)
	c.notify(pr.notification(m), recipients, reasonPullCommented, nil, 0)
	return m
}

func (c *call) updatePullComment() any {
	return c.editComment(lookUp(c.pathPullRequest().comments, c.argID("id"), "comment"), c.pathProject())
}
