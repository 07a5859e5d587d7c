package demo

import (
	"crypto/sha256"
	"fmt"
	"path"
)

func (s *seeder) wiki(name, content string, files ...*attachment) *wiki {
	w := s.do("POST", "/wikis", form{"projectId": s.project, "name": name, "content": content}).(*wiki)
	if len(files) > 0 {
		s.do("POST", "/wikis/"+formatID(w.ID)+"/attachments", form{"attachmentId[]": s.uploaded(files...)})
	}
	return w
}

func (s *seeder) editWiki(w *wiki, content string) {
	s.do("PATCH", "/wikis/"+formatID(w.ID), form{"content": content})
}

// document gives the new document a fixed id, unless id is empty.
func (s *seeder) document(id, parentID, emoji, title, content string) *document {
	s.do("POST", "/documents", form{"projectId": s.project, "parentId": parentID, "addLast": true, "emoji": emoji,
		"title": title, "content": content})
	d := s.documents[len(s.documents)-1]
	if id != "" {
		d.ID = id
		s.activities[len(s.activities)-1].Content = d.activity()
	}
	return d
}

func (s *seeder) decorateDocument(d *document, tag string, file *attachment) {
	s.do("POST", "/documents/"+d.ID+"/tags", form{"tagNames[]": tag})
	s.file = file
	s.do("POST", "/documents/"+d.ID+"/attachments", form{"file": file.Name})
}

// commentOnDocument adds a comment, or a reply to one. The API can do neither.
func (s *seeder) commentOnDocument(d *document, replyTo *documentComment, text string, notified ...*user) *documentComment {
	u := s.caller
	m := &documentComment{
		ID: s.newDocumentID(), DocumentID: d.ID, Content: string(jsonReply(0, editorTree(text)).body), Plain: text,
		CreatedUserID: u.ID, UpdatedUserID: u.ID, Created: s.stamp(), Updated: s.stamp(),
		CreatedUser: object{"id": u.ID, "userId": u.UserID, "uniqueId": nil, "name": u.Name, "mailAddress": u.MailAddress,
			"roleType": 255, "lang": u.Lang, "icon": "icons/default.png"},
	}
	if replyTo != nil {
		m.CommentID = replyTo.ID
		replyTo.Replies = append(replyTo.Replies, m)
		return m
	}
	m.CommentType, m.StatusID, m.Replies = "page", new(0), []*documentComment{}
	d.comments = append(d.comments, m)
	s.announce(d.project, activityDocumentCommented, d.activity())
	s.notify(notification{Project: d.project, Document: d, DocumentComment: m}, notified, reasonDocument, nil, 0)
	return m
}

func (s *seeder) sharedEntry(kind, dir, name string) *sharedFile {
	f := &sharedFile{named: named{s.newID(sharedFileIDs), name}, ProjectID: s.project.ID, Type: kind, Dir: dir, audit: s.newAudit()}
	f.UpdatedUser = nil
	s.project.sharedFiles = append(s.project.sharedFiles, f)
	return f
}

func (s *seeder) directory(name string) string {
	s.sharedEntry("directory", "/", name)
	return "/" + name + "/"
}

func (s *seeder) share(dir string, file *attachment) *sharedFile {
	f := s.sharedEntry("file", dir, file.Name)
	f.file, f.Size = file, &file.Size
	s.announce(s.project, activityFileAdded, object{"id": f.ID, "dir": dir, "name": f.Name, "size": file.Size})
	return f
}

func (s *seeder) repository(name, description string) *repository {
	p := s.project
	location := path.Join(p.ProjectKey, name+".git")
	r := &repository{
		named: named{s.newID(gitIDs), name}, ProjectID: p.ID, Description: description, DisplayOrder: len(p.repositories),
		audit:   s.newAudit(),
		HTTPURL: s.baseURL + "/git/" + location, SSHURL: "demo@demo.git.backlog.example:/" + location, project: p,
	}
	p.repositories = append(p.repositories, r)
	s.announce(p, activityRepositoryCreated, object{"repository": r.brief()})
	return r
}

func gitHash(of string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(of)))[:40] }

func (s *seeder) push(r *repository, branch string, messages ...string) {
	r.PushedAt = nullable(s.stamp())
	s.announce(r.project, activityGitPush, object{
		"repository": r.brief(), "change_type": "update", "revision_type": "commit", "ref": "refs/heads/" + branch,
		"revision_count": len(messages),
		"revisions":      convert(messages, func(message string) object { return object{"rev": gitHash(message), "comment": message} }),
	})
}

func (r *repository) pullsPath() string {
	return "/projects/" + r.project.ProjectKey + "/git/repositories/" + r.Name + "/pullRequests"
}

func (s *seeder) pullRequest(r *repository, branch, summary, description string, params form) *pullRequest {
	params["base"], params["branch"], params["summary"], params["description"] = "main", branch, summary, description
	return s.do("POST", r.pullsPath(), params).(*pullRequest)
}

func (s *seeder) review(pr *pullRequest, text string) *comment {
	return s.do("POST", pr.repository.pullsPath()+"/"+formatID(pr.Number)+"/comments", form{"content": text}).(*comment)
}

func (s *seeder) reviewLine(pr *pullRequest, file string, line int, text string) {
	m := s.review(pr, text)
	m.codeLocation = &codeLocation{file, line, gitHash("old " + file), gitHash("new " + file)}
}

// finish merges or closes a pull request, which the API cannot.
func (s *seeder) finish(pr *pullRequest, merged bool) {
	open := pr.Status
	pr.Status, pr.CloseAt = newNamed(2, "Closed"), nullable(s.stamp())
	if merged {
		pr.Status, pr.MergeAt = newNamed(3, "Merged"), pr.CloseAt
		pr.BaseCommit, pr.BranchCommit = nullable(gitHash(pr.Base)), nullable(gitHash(pr.Branch))
	}
	var log changeLog
	entry := log.note("status", open.Name, pr.Status.Name)
	entry.oldID, entry.newID = formatID(open.ID), formatID(pr.Status.ID)
	s.recordPullChange(pr, activityPullUpdated, "", log)
}
