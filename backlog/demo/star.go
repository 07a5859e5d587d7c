package demo

import "fmt"

type star struct {
	ident
	Comment   nullable `json:"comment"`
	URL       string   `json:"url"`
	Title     string   `json:"title"`
	Presenter *user    `json:"presenter"`
	Created   stamp    `json:"created"`

	starred
}

// starred is the thing that a star is on.
type starred struct {
	stars       *[]*star
	author      *user
	project     *project
	path, title string
}

func (c *call) addStar() any {
	if len(c.params) != 1 {
		panic(invalid("Give exactly one thing to star."))
	}
	target := c.starTarget()
	added := &star{ident: c.newID(starIDs), URL: c.baseURL + target.path, Title: target.title, Presenter: c.caller,
		Created: c.stamp(), starred: target}
	*target.stars = append(*target.stars, added)
	c.stars = append(c.stars, added)
	return nil
}

func (c *call) starTarget() starred {
	if c.has("wikiId") {
		w := c.wikiByID(c.id("wikiId"))
		return starred{&w.Stars, w.CreatedUser, w.project, "/alias/wiki/" + formatID(w.ID),
			fmt.Sprintf("[%s] %s | Wiki - Backlog", w.project.ProjectKey, w.Name)}
	}
	issueID, commentID := c.idOr("issueId", 0), c.idOr("commentId", 0)
	for _, i := range where(c.issues, c.seesIssue) {
		if m, onComment := find(i.comments, commentID); onComment || i.ID == issueID {
			title := fmt.Sprintf("[%s] %s | Show issue - Backlog", i.IssueKey, i.Summary)
			return starred{&i.Stars, i.CreatedUser, i.project, "/view/" + i.IssueKey, title}.narrowedTo(m)
		}
	}
	pullID, commentID := c.idOr("pullRequestId", 0), c.idOr("pullRequestCommentId", 0)
	for _, pr := range c.pullRequests {
		p := pr.repository.project
		if m, onComment := find(pr.comments, commentID); (onComment || pr.ID == pullID) && c.joined(p) {
			path := fmt.Sprintf("/git/%s/%s/pullRequests/%d", p.ProjectKey, pr.repository.Name, pr.Number)
			return starred{&pr.Stars, pr.CreatedUser, p, path, pr.Summary + " | Pull request - Backlog"}.narrowedTo(m)
		}
	}
	panic(notFound("resource"))
}

func (s starred) narrowedTo(m *comment) starred {
	if m != nil {
		s.stars, s.author, s.path = &m.Stars, m.CreatedUser, s.path+"#comment-"+formatID(m.ID)
	}
	return s
}

func (c *call) deleteStar() any {
	found := lookUp(c.stars, c.argID("id"), "star")
	if found.Presenter != c.caller {
		panic(forbidden())
	}
	c.stars, *found.stars = without(c.stars, found), without(*found.stars, found)
	return nil
}

func (c *call) receivedStars() []*star {
	u := c.pathUser()
	return where(c.stars, func(s *star) bool { return s.author == u && c.joined(s.project) })
}

func (c *call) getStars() any { return idPage(c, c.receivedStars()) }

func (c *call) countStars() any {
	during := c.period("since", "until")
	return countOf(where(c.receivedStars(), func(s *star) bool { return during(s.Created) }))
}
