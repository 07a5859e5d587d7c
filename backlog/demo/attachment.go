package demo

import (
	"net/http"
	"slices"
	"time"
)

const (
	maxAttachments = 50
	maxStoredBytes = 256 << 20 // all uploads since the start
	uploadLifetime = time.Hour
)

type attachment struct {
	named
	Size        int   `json:"size"`
	CreatedUser *user `json:"createdUser"`
	Created     stamp `json:"created"`

	content func() []byte
}

func fileOf(name string, data []byte) *attachment {
	return &attachment{named: named{Name: name}, Size: len(data), content: func() []byte { return data }}
}

func (a *attachment) brief() object { return object{"id": a.ID, "name": a.Name, "size": a.Size} }

// stored gives a copy of the file a new id, and the caller as its owner.
func (c *call) stored(file *attachment, kind int64) *attachment {
	return &attachment{named{c.newID(kind), file.Name}, file.Size, c.caller, c.stamp(), file.content}
}

func (c *call) receiveFile(kind int64) *attachment {
	if c.file == nil {
		panic(badParameter("file"))
	}
	if c.storedBytes+c.file.Size > maxStoredBytes {
		panic(refusal(http.StatusBadRequest, codeOverCapacity, "The space is out of storage."))
	}
	c.storedBytes += c.file.Size
	return c.stored(c.file, kind)
}

func (c *call) upload() any {
	file := c.receiveFile(uploadIDs)
	c.uploads = append(c.uploads, file)
	return file.brief()
}

// claimUploads spends the ids in attachmentId[], so it is a handler's last check.
func (c *call) claimUploads(attached []*attachment) []*attachment {
	oldest := stampOf(c.now.Add(-uploadLifetime))
	usable := where(c.uploads, func(a *attachment) bool { return a.CreatedUser == c.caller && a.Created >= oldest })
	claimed := pickAll(c, "attachmentId[]", usable)
	if len(attached)+len(claimed) > maxAttachments {
		panic(overflow("attachments"))
	}
	c.uploads = where(c.uploads, func(a *attachment) bool { return a.Created >= oldest && !slices.Contains(claimed, a) })
	return convert(claimed, func(a *attachment) *attachment { return c.stored(a, attachmentIDs) })
}

// pathAttachments finds the files of the issue, wiki page, document or pull request in the path.
func (c *call) pathAttachments() *[]*attachment {
	switch c.segments[0] {
	case "issues":
		return &c.pathIssue().Attachments
	case "wikis":
		return &c.pathWiki().Attachments
	case "documents":
		return &c.pathDocument().Attachments
	}
	return &c.pathPullRequest().Attachments
}

func (c *call) getAttachments() any { return *c.pathAttachments() }

func (c *call) pathAttachment() *attachment {
	return lookUp(*c.pathAttachments(), c.argID("id"), "attachment")
}

func (c *call) downloadAttachment() any { return download{c.pathAttachment()} }

func (c *call) deleteAttachment() any {
	files, file := c.pathAttachments(), c.pathAttachment()
	*files = without(*files, file)
	if c.segments[0] == "issues" {
		var log changeLog
		log.note("attachment", file.Name, "").AttachmentInfo = &file.named
		c.recordChange(c.pathIssue(), "", log, nil)
	}
	return file
}
