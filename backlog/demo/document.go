package demo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type document struct {
	ID          string        `json:"id"`
	ProjectID   int64         `json:"projectId"`
	Title       string        `json:"title"`
	Plain       string        `json:"plain"`
	JSON        object        `json:"json"`
	StatusID    int           `json:"statusId"`
	Emoji       nullable      `json:"emoji"`
	Attachments []*attachment `json:"attachments"`
	Tags        []*named      `json:"tags"`
	audit

	saved    string // the body; Plain is what reads give, which can lag behind
	project  *project
	parent   *document
	position int // among its siblings
	trashed  bool
	comments []*documentComment
}

// documentComment is also the shape of a reply, which has no replies or type.
type documentComment struct {
	ID            string             `json:"id"`
	DocumentID    string             `json:"documentId"`
	CommentID     string             `json:"commentId,omitempty"`
	StatusID      *int               `json:"statusId,omitempty"`
	Content       string             `json:"content"`
	Plain         string             `json:"plain"`
	CommentType   string             `json:"commentType,omitempty"`
	CreatedUserID int64              `json:"createdUserId"`
	UpdatedUserID int64              `json:"updatedUserId"`
	CreatedUser   object             `json:"createdUser"`
	Created       stamp              `json:"created"`
	Updated       stamp              `json:"updated"`
	Replies       []*documentComment `json:"replies,omitzero"`
}

func (c *call) newDocumentID() string {
	return fmt.Sprintf("0192f4c1a7d07b3e8c55e1f0%08x", c.newID(documentIDs).ID)
}

func (c *call) documentByID(id string) *document {
	for _, d := range c.documents {
		if d.ID == id && c.joined(d.project) {
			return d
		}
	}
	panic(notFound("document"))
}

func (c *call) pathDocument() *document { return c.documentByID(c.arg("document")) }

func (c *call) getDocument() any { return c.pathDocument() }

func (c *call) getDocuments() any {
	projects, matches := c.ids("projectId[]"), keywordMatcher(c.text("keyword"))
	found := where(c.documents, func(d *document) bool {
		return !d.trashed && c.joined(d.project) && allows(projects, d.ProjectID) && matches(d.Title, d.Plain)
	})
	byCreation := c.oneOf("sort", "updated", "created") == "created"
	slices.SortStableFunc(found, func(a, b *document) int {
		if byCreation {
			return cmp.Compare(a.Created, b.Created)
		}
		return cmp.Compare(a.Updated, b.Updated)
	})
	return offsetPage(c, found)
}

func (c *call) documentsOf(p *project, trashed bool) []*document {
	requireFeature(p.UseDocument)
	return where(c.documents, func(d *document) bool { return d.project == p && d.trashed == trashed })
}

func (c *call) countDocuments() any { return countOf(c.documentsOf(c.queryProject(), false)) }

func (c *call) getDocumentTree() any {
	p := c.queryProject()
	return object{
		"projectId":  p.ID,
		"activeTree": object{"id": "Active", "children": branches(c.documentsOf(p, false), nil)},
		"trashTree":  object{"id": "Trash", "children": branches(c.documentsOf(p, true), nil)},
	}
}

func branches(documents []*document, parent *document) []object {
	children := where(documents, func(d *document) bool { return d.parent == parent })
	slices.SortFunc(children, func(a, b *document) int { return cmp.Compare(a.position, b.position) })
	return convert(children, func(d *document) object {
		return object{"id": d.ID, "name": d.Title, "emoji": string(d.Emoji), "children": branches(documents, d)}
	})
}

func (c *call) getDocumentComments() any { return orEmpty(c.pathDocument().comments) }

func (c *call) addDocument() any {
	p := c.formProject()
	requireFeature(p.UseDocument)
	d := &document{
		ProjectID: p.ID, Title: c.limitedText("title", 255), StatusID: 1, Emoji: nullable(c.text("emoji")),
		Attachments: []*attachment{}, Tags: []*named{}, audit: c.newAudit(), project: p, position: -len(c.documents),
	}
	d.setBody(c.markdown())
	if c.flag("addLast") {
		d.position = len(c.documents)
	}
	if id := c.text("parentId"); id != "" {
		d.parent = c.documentByID(id)
		if d.parent.project != p || d.parent.trashed {
			panic(badParameter("parentId"))
		}
	}
	d.ID = c.newDocumentID()
	c.documents = append(c.documents, d)
	return c.saveDocument(d, activityDocumentCreated)
}

func (c *call) retitleDocument() any {
	d := c.pathDocument()
	if !c.has("title") && !c.has("emoji") {
		panic(invalid("error.required : title or emoji"))
	}
	if c.has("title") {
		d.Title = c.limitedText("title", 255)
	}
	if c.has("emoji") {
		d.Emoji = nullable(c.text("emoji"))
	}
	return c.saveDocument(d, activityDocumentRetitled)
}

func (c *call) reviseDocument() any {
	d := c.pathDocument()
	if !c.has("content") {
		panic(invalid("error.required : content"))
	}
	var code nullable = "NO_CHANGE"
	if body := c.markdown(); body != d.saved {
		code = ""
		shown := d.Plain
		d.setBody(body)
		if c.quirks.StaleDocuments {
			d.Plain = shown
		}
		c.saveDocument(d, activityDocumentRevised)
	}
	out := d.written()
	out["plain"], out["json"], out["code"] = d.Plain, d.JSON, code
	out["markdownIsFallback"] = d.Plain != d.saved
	return out
}

func (c *call) deleteDocument() any {
	d := c.pathDocument()
	if !c.administers(d.project) {
		panic(forbidden())
	}
	d.parent = nil
	c.trash(d)
	return c.saveDocument(d, activityDocumentDeleted)
}

func (c *call) trash(d *document) {
	d.trashed = true
	for _, child := range c.documents {
		if child.parent == d {
			c.trash(child)
		}
	}
}

func (c *call) saveDocument(d *document, kind int) object {
	c.touch(&d.audit)
	c.announce(d.project, kind, d.activity())
	return d.written()
}

func (d *document) activity() object { return object{"id": d.ID, "title": d.Title} }

// written is the reply to a write, which has no user objects and no body.
func (d *document) written() object {
	return object{
		"id": d.ID, "projectId": d.ProjectID, "title": d.Title, "statusId": d.StatusID, "emoji": d.Emoji, "plain": nil, "json": nil,
		"createdUserId": d.CreatedUser.ID, "created": d.Created, "updatedUserId": d.UpdatedUser.ID, "updated": d.Updated,
	}
}

func (c *call) attachToDocument() any {
	d := c.pathDocument()
	file := c.receiveFile(attachmentIDs)
	d.Attachments = append(d.Attachments, file)
	c.saveDocument(d, activityDocumentAttachment)
	return file
}

func (c *call) addDocumentTags() any {
	d := c.pathDocument()
	tags := c.tagsNamed(d.project, c.params["tagNames[]"])
	for _, tag := range tags {
		d.Tags = append(without(d.Tags, tag), tag)
	}
	return tags
}

func (c *call) removeDocumentTags() any {
	d := c.pathDocument()
	d.Tags = where(d.Tags, func(tag *named) bool { return !slices.Contains(c.params["tagNames[]"], tag.Name) })
	return nil
}

// markdown reads a body and normalises it, so what is read back can differ
// from what was sent. Embedded HTML stands for what the editor cannot hold.
func (c *call) markdown() string {
	body := strings.TrimRight(strings.ReplaceAll(c.text("content"), "\r\n", "\n"), "\n ")
	if strings.Contains("\n"+body, "\n<iframe") {
		err := invalid("The Markdown cannot be converted without loss.")
		err.Errors[0].MoreInfo = "Raw HTML blocks are not supported: iframe"
		panic(err)
	}
	return body
}

func (d *document) setBody(markdown string) {
	d.saved, d.Plain, d.JSON = markdown, markdown, editorTree(markdown)
}

func editorTree(text string) object {
	return object{"type": "doc", "content": convert(without(strings.Split(text, "\n\n"), ""), func(paragraph string) object {
		return object{"type": "paragraph", "content": []object{{"type": "text", "text": paragraph}}}
	})}
}
