package demo

import (
	"slices"
	"strings"
)

type project struct {
	named
	ProjectKey                        string `json:"projectKey"`
	ChartEnabled                      bool   `json:"chartEnabled"`
	UseResolvedForChart               bool   `json:"useResolvedForChart"`
	SubtaskingEnabled                 bool   `json:"subtaskingEnabled"`
	GrandchildIssueEnabled            bool   `json:"grandchildIssueEnabled"`
	ProjectLeaderCanEditProjectLeader bool   `json:"projectLeaderCanEditProjectLeader"`
	UseWiki                           bool   `json:"useWiki"`
	UseDocument                       bool   `json:"useDocument"`
	UseFileSharing                    bool   `json:"useFileSharing"`
	UseWikiTreeView                   bool   `json:"useWikiTreeView"`
	UseOriginalImageSizeAtWiki        bool   `json:"useOriginalImageSizeAtWiki"`
	UseSubversion                     bool   `json:"useSubversion"`
	UseGit                            bool   `json:"useGit"`
	UseDevAttributes                  bool   `json:"useDevAttributes"`
	TextFormattingRule                string `json:"textFormattingRule"`
	Archived                          bool   `json:"archived"`
	DisplayOrder                      int    `json:"displayOrder"`

	members, administrators []*user
	teams                   []*team
	statuses                []*status
	issueTypes              []*issueType
	categories              []*category
	versions                []*version
	customFields            []*customField
	tags                    []*named
	sharedFiles             []*sharedFile
	repositories            []*repository
	issuesByNumber          map[string]*issue
	lastKeyID               int64
}

const projectParameters = "chartEnabled useResolvedForChart subtaskingEnabled projectLeaderCanEditProjectLeader useWiki " +
	"useFileSharing useWikiTreeView useSubversion useGit useOriginalImageSizeAtWiki textFormattingRule useDevAttributes " +
	"useDocument grandchildIssueEnabled"

func (c *call) joined(p *project) bool { return slices.Contains(p.members, c.caller) }

func (c *call) administers(p *project) bool {
	return c.caller.RoleType == roleAdministrator || slices.Contains(p.administrators, c.caller)
}

// projectNamed answers 404 for a project that the caller has not joined.
func (c *call) projectNamed(idOrKey string) *project {
	for _, p := range c.projects {
		if (p.ProjectKey == idOrKey || formatID(p.ID) == idOrKey) && c.joined(p) {
			return p
		}
	}
	panic(notFound("project"))
}

func (c *call) pathProject() *project { return c.projectNamed(c.arg("project")) }

func (c *call) queryProject() *project { return c.projectNamed(c.text("projectIdOrKey")) }

func (c *call) formProject() *project { return c.projectNamed(formatID(c.id("projectId"))) }

func (c *call) getProjects() any {
	all := c.flag("all") && c.caller.RoleType == roleAdministrator
	return where(c.projects, func(p *project) bool { return (all || c.joined(p)) && c.admits("archived", p.Archived) })
}

func (c *call) getProject() any { return c.pathProject() }

func (c *call) getProjectUsers() any { return c.pathProject().members }

func (c *call) getProjectAdministrators() any { return orEmpty(c.pathProject().administrators) }

func (c *call) getProjectTeams() any { return orEmpty(c.pathProject().teams) }

func (c *call) addProject() any {
	c.requireAdministrator()
	p := &project{
		named: *newNamed(AppProjectID+int64(len(c.projects)), ""), DisplayOrder: len(c.projects),
		UseWiki: true, UseDocument: true, UseFileSharing: true, UseWikiTreeView: true, UseGit: true, UseDevAttributes: true,
		TextFormattingRule: "markdown", members: []*user{c.caller}, issuesByNumber: map[string]*issue{},
	}
	c.fillProject(p)
	colors := []string{"#ed8077", "#4488c5", "#5eb5a6", "#b0be3c"}
	for i, name := range []string{"Open", "In Progress", "Resolved", "Closed"} {
		p.statuses = append(p.statuses, &status{setting{*newNamed(int64(i+1), name), p.ID, (i + 1) * 1000}, colors[i]})
	}
	colors = []string{"#7ea800", "#990000", "#ff9200", "#2779ca"}
	for i, name := range []string{"Task", "Bug", "Request", "Other"} {
		p.issueTypes = append(p.issueTypes, &issueType{setting: setting{named{c.newID(settingIDs), name}, p.ID, i},
			Color: colors[i]})
	}
	c.projects = append(c.projects, p)
	return p
}

func (c *call) updateProject() any {
	p := c.administeredProject()
	draft := *p
	c.fillProject(&draft)
	*p = draft
	for _, i := range c.issues {
		if i.project == p {
			i.IssueKey = p.ProjectKey + "-" + formatID(i.KeyID)
		}
	}
	return p
}

func (c *call) fillProject(p *project) {
	if c.has("name") {
		p.Name = c.title("name")
	}
	if c.has("key") {
		key := c.text("key")
		taken := slices.ContainsFunc(c.projects, func(other *project) bool { return other.ProjectKey == key && other.ID != p.ID })
		if key == "" || len(key) > 25 || strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" || taken {
			panic(badParameter("key"))
		}
		p.ProjectKey = key
	}
	p.TextFormattingRule = c.oneOf("textFormattingRule", p.TextFormattingRule, "markdown", "backlog")
	for name, flag := range map[string]*bool{
		"chartEnabled": &p.ChartEnabled, "useResolvedForChart": &p.UseResolvedForChart, "subtaskingEnabled": &p.SubtaskingEnabled,
		"projectLeaderCanEditProjectLeader": &p.ProjectLeaderCanEditProjectLeader, "useWiki": &p.UseWiki,
		"useFileSharing": &p.UseFileSharing, "useWikiTreeView": &p.UseWikiTreeView, "useSubversion": &p.UseSubversion,
		"useGit": &p.UseGit, "useOriginalImageSizeAtWiki": &p.UseOriginalImageSizeAtWiki, "archived": &p.Archived,
		"useDevAttributes": &p.UseDevAttributes, "useDocument": &p.UseDocument, "grandchildIssueEnabled": &p.GrandchildIssueEnabled,
	} {
		if c.has(name) {
			*flag = c.flag(name)
		}
	}
	if c.quirks.NoWikis {
		p.UseWiki = false
	}
}

// title reads a name or summary: 1 to 255 characters.
func (c *call) title(name string) string {
	if strings.TrimSpace(c.text(name)) == "" {
		panic(invalid("error.required : %s", name))
	}
	return c.limitedText(name, 255)
}

// tagsNamed returns the project's tags of these names, adding those that are new.
func (c *call) tagsNamed(p *project, names []string) []*named {
	return convert(names, func(name string) *named {
		if i := slices.IndexFunc(p.tags, func(tag *named) bool { return tag.Name == name }); i >= 0 {
			return p.tags[i]
		}
		p.tags = append(p.tags, &named{c.newID(settingIDs), name})
		return p.tags[len(p.tags)-1]
	})
}
