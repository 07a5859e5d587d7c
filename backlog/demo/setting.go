package demo

import "slices"

const (
	statusInProgress = 2
	statusResolved   = 3
	statusClosed     = 4
	maxStatuses      = 12
	priorityHigh     = 2
	priorityNormal   = 3
	priorityLow      = 4
)

// setting is what a project's statuses, types, categories and versions share.
type setting struct {
	named
	ProjectID    int64 `json:"projectId"`
	DisplayOrder int   `json:"displayOrder"`
}

type status struct {
	setting
	Color string `json:"color"`
}

type issueType struct {
	setting
	Color               string   `json:"color"`
	TemplateSummary     nullable `json:"templateSummary,omitempty"`
	TemplateDescription nullable `json:"templateDescription,omitempty"`
}

type category struct{ setting }

type version struct {
	setting
	Description    nullable `json:"description"`
	StartDate      nullable `json:"startDate"`
	ReleaseDueDate nullable `json:"releaseDueDate"`
	Archived       bool     `json:"archived"`
}

type labelled interface {
	identified
	label() string
}

// freeName reads the name parameter, which no sibling but self may have.
func freeName[T labelled](c *call, siblings []T, self int64) string {
	name := c.title("name")
	if slices.ContainsFunc(siblings, func(other T) bool { return other.label() == name && other.identity() != self }) {
		panic(invalid("error.duplicate : name"))
	}
	return name
}

func newSetting[T labelled](c *call, kind int64, siblings []T) setting {
	name := freeName(c, siblings, 0)
	return setting{named{c.newID(kind), name}, c.pathProject().ID, len(siblings)}
}

func (c *call) getPriorities() any { return c.priorities }

func (c *call) getResolutions() any { return c.resolutions }

func (c *call) getStatuses() any { return c.pathProject().statuses }

func (c *call) addStatus() any {
	p := c.administeredProject()
	if len(p.statuses) == maxStatuses {
		panic(overflow("statuses"))
	}
	added := &status{newSetting(c, settingIDs, p.statuses), c.text("color")}
	added.DisplayOrder += 3000
	p.statuses = slices.Insert(p.statuses, len(p.statuses)-1, added)
	return added
}

func (c *call) getIssueTypes() any { return c.pathProject().issueTypes }

func (c *call) addIssueType() any {
	p := c.pathProject()
	added := &issueType{newSetting(c, settingIDs, p.issueTypes), c.text("color"), nullable(c.text("templateSummary")),
		nullable(c.text("templateDescription"))}
	p.issueTypes = append(p.issueTypes, added)
	return added
}

func (c *call) getCategories() any { return orEmpty(c.pathProject().categories) }

func (c *call) addCategory() any {
	p := c.pathProject()
	added := &category{newSetting(c, settingIDs, p.categories)}
	p.categories = append(p.categories, added)
	return added
}

func (c *call) updateCategory() any {
	p := c.pathProject()
	found := lookUp(p.categories, c.argID("id"), "category")
	found.Name = freeName(c, p.categories, found.ID)
	return found
}

func (c *call) deleteCategory() any {
	p := c.pathProject()
	found := lookUp(p.categories, c.argID("id"), "category")
	p.categories = without(p.categories, found)
	for _, i := range c.issues {
		i.Category = without(i.Category, found)
	}
	return found
}

func (c *call) getVersions() any { return orEmpty(c.pathProject().versions) }

func (c *call) addVersion() any {
	p := c.pathProject()
	added := &version{setting: newSetting(c, versionIDs, p.versions)}
	c.fillVersion(added)
	p.versions = append(p.versions, added)
	c.announce(p, activityMilestoneCreated, added.activity())
	return added
}

func (c *call) updateVersion() any {
	p := c.pathProject()
	found := lookUp(p.versions, c.argID("id"), "version")
	draft := *found
	draft.Name = freeName(c, p.versions, found.ID)
	c.fillVersion(&draft)
	var log changeLog
	log.note("name", found.Name, draft.Name)
	log.note("description", string(found.Description), string(draft.Description))
	log.note("startDate", found.StartDate.date(), draft.StartDate.date())
	log.note("referenceDate", found.ReleaseDueDate.date(), draft.ReleaseDueDate.date())
	*found = draft
	c.announce(p, activityMilestoneUpdated, object{"id": found.ID, "name": found.Name, "changes": log.activity()})
	return found
}

func (c *call) fillVersion(v *version) {
	if c.has("description") {
		v.Description = nullable(c.text("description"))
	}
	if c.has("archived") {
		v.Archived = c.flag("archived")
	}
	c.fillPeriod("startDate", &v.StartDate, "releaseDueDate", &v.ReleaseDueDate)
}

func (c *call) fillPeriod(startName string, start *nullable, endName string, end *nullable) {
	if c.has(startName) {
		*start = c.day(startName)
	}
	if c.has(endName) {
		*end = c.day(endName)
	}
	if *end != "" && *start > *end {
		panic(invalid("The %s is after the %s.", startName, endName))
	}
}

func (c *call) deleteVersion() any {
	p := c.pathProject()
	found := lookUp(p.versions, c.argID("id"), "version")
	p.versions = without(p.versions, found)
	for _, i := range c.issues {
		i.Versions, i.Milestone = without(i.Versions, found), without(i.Milestone, found)
	}
	c.announce(p, activityMilestoneDeleted, found.activity())
	return found
}

func (v *version) activity() object {
	return object{"id": v.ID, "name": v.Name, "description": string(v.Description), "start_date": v.StartDate.date(),
		"reference_date": v.ReleaseDueDate.date()}
}
