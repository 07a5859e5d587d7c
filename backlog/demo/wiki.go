package demo

import (
	"slices"
	"strings"
)

type wikiHeading struct {
	named
	ProjectID int64    `json:"projectId"`
	Tags      []*named `json:"tags"`
	audit
}

type wiki struct {
	wikiHeading
	Content     nullable      `json:"content"`
	Attachments []*attachment `json:"attachments"`
	SharedFiles []*sharedFile `json:"sharedFiles"`
	Stars       []*star       `json:"stars"`

	project *project
	history []*wikiVersion
}

type wikiVersion struct {
	PageID      int64  `json:"pageId"`
	Version     int64  `json:"version"`
	Name        string `json:"name"`
	Content     string `json:"content"`
	CreatedUser *user  `json:"createdUser"`
	Created     stamp  `json:"created"`
}

func (v *wikiVersion) identity() int64 { return v.Version }

func (c *call) wikiByID(id int64) *wiki {
	return lookUp(where(c.wikis, func(w *wiki) bool { return c.joined(w.project) }), id, "wiki")
}

func (c *call) pathWiki() *wiki { return c.wikiByID(c.argID("wiki")) }

func (c *call) wikisOf(p *project) []*wiki {
	requireFeature(p.UseWiki)
	return where(c.wikis, func(w *wiki) bool { return w.project == p })
}

// getWikis leaves the bodies out, since a client cannot depend on them.
func (c *call) getWikis() any {
	matches := keywordMatcher(c.text("keyword"))
	found := where(c.wikisOf(c.queryProject()), func(w *wiki) bool { return matches(w.Name, string(w.Content)) })
	if c.quirks.WikiListHasBodies {
		return found
	}
	return convert(found, func(w *wiki) wikiHeading { return w.wikiHeading })
}

func (c *call) countWikis() any { return countOf(c.wikisOf(c.queryProject())) }

func (c *call) getWikiTags() any {
	p := c.queryProject()
	pages := c.wikisOf(p)
	return where(p.tags, func(tag *named) bool {
		return slices.ContainsFunc(pages, func(w *wiki) bool { return slices.Contains(w.Tags, tag) })
	})
}

func (c *call) getWiki() any { return c.pathWiki() }

func (c *call) getWikiHistory() any { return idPage(c, c.pathWiki().history) }

func (c *call) getWikiStars() any { return c.pathWiki().Stars }

func (c *call) addWiki() any {
	p := c.formProject()
	w := &wiki{
		wikiHeading: wikiHeading{ProjectID: p.ID, Tags: []*named{}, audit: c.newAudit()},
		Attachments: []*attachment{}, SharedFiles: []*sharedFile{}, Stars: []*star{}, project: p,
	}
	c.fillWiki(w)
	w.ident = c.newID(wikiIDs)
	c.wikis = append(c.wikis, w)
	c.saveVersion(w, activityWikiCreated)
	return w
}

func (c *call) updateWiki() any {
	w := c.pathWiki()
	c.fillWiki(w)
	c.saveVersion(w, activityWikiUpdated)
	return w
}

func (c *call) fillWiki(w *wiki) {
	c.flag("mailNotify")
	if c.has("name") {
		tags, name := splitTags(c.title("name"))
		if slices.ContainsFunc(c.wikisOf(w.project), func(other *wiki) bool { return other != w && other.Name == name }) {
			panic(invalid("error.duplicate : name"))
		}
		w.Name = name
		if tags != nil {
			w.Tags = c.tagsNamed(w.project, tags)
		}
	}
	if c.has("content") {
		w.Content = nullable(c.text("content"))
	}
}

// splitTags takes the "[tag]" prefixes off a page's name.
func splitTags(name string) (tags []string, rest string) {
	for strings.HasPrefix(name, "[") {
		tag, after, _ := strings.Cut(name[1:], "]")
		after = strings.TrimSpace(after)
		if tag == "" || after == "" {
			break
		}
		tags, name = append(tags, tag), after
	}
	return tags, name
}

func (c *call) saveVersion(w *wiki, kind int) {
	c.touch(&w.audit)
	w.history = append(w.history, &wikiVersion{w.ID, int64(len(w.history) + 1), w.Name, string(w.Content), c.caller, w.Updated})
	c.announce(w.project, kind, w.activity())
}

func (w *wiki) activity() object {
	return object{"id": w.ID, "name": w.Name, "content": string(w.Content), "version": len(w.history), "attachments": []object{},
		"shared_files": []object{}}
}

func (c *call) deleteWiki() any {
	w := c.pathWiki()
	c.wikis = without(c.wikis, w)
	c.announce(w.project, activityWikiDeleted, w.activity())
	return w
}

func (c *call) attachToWiki() any {
	w := c.pathWiki()
	files := c.claimUploads(w.Attachments)
	w.Attachments = append(w.Attachments, files...)
	return files
}
