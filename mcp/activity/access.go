package activity

import (
	"maps"
	"slices"

	"backlog-mcp/settings"
)

// Subject is what a change of access is about.
type Subject string

// The subjects. From and To are "on" and "off", except that those of a level are levels.
const (
	Switch       Subject = "switch"
	ReadOnlyHold Subject = "read_only"
	SpaceInUse   Subject = "space"
	SpaceLevel   Subject = "space_level"
	ProjectLevel Subject = "project_level"
	UploadFolder Subject = "upload_folder"
	ToolInUse    Subject = "tool"
	// Grant is "allow for 15 minutes".
	Grant Subject = "grant"
)

// The values of a subject that is on or off.
const (
	On  = "on"
	Off = "off"
)

// DemoSpace stands for the demo's address in an AccessChange.
const DemoSpace = "demo"

// AccessChange is one change to what AI clients may do.
type AccessChange struct {
	Subject Subject `json:"subject"`
	Space   string  `json:"space,omitempty"`
	// Project is the key, which only a process that has listed the projects knows.
	Project   string `json:"project,omitempty"`
	ProjectID int64  `json:"project_id,omitempty"`
	// Name is that of a folder, a tool, a package or a grant's client.
	Name string `json:"name,omitempty"`
	From string `json:"from"`
	To   string `json:"to"`
	// Wider marks a change that lets clients do more.
	Wider bool `json:"wider,omitempty"`
}

// access is the part of the settings that says what AI clients may do.
type access struct {
	Version  int                        `json:"v"`
	On       bool                       `json:"on"`
	ReadOnly bool                       `json:"read_only,omitempty"`
	Spaces   map[string]settings.Access `json:"spaces"`
	Folders  []string                   `json:"upload_folders,omitempty"`
	ToolsOff []string                   `json:"tools_off,omitempty"`
}

func accessOf(stored settings.Settings) access {
	current := access{
		Version: formatVersion, On: stored.On, ReadOnly: stored.ReadOnly, Folders: stored.UploadFolders,
		Spaces:   map[string]settings.Access{DemoSpace: stored.DemoAccess},
		ToolsOff: slices.Concat(stored.DisabledTools, stored.DisabledPackages),
	}
	for _, space := range stored.Spaces {
		current.Spaces[space.URL] = space.Access
	}
	return current
}

func turned(subject Subject, on bool) AccessChange {
	if on {
		return AccessChange{Subject: subject, From: Off, To: On, Wider: true}
	}
	return AccessChange{Subject: subject, From: On, To: Off}
}

func accessChanges(before, after access) (changes []AccessChange) {
	if before.On != after.On {
		changes = append(changes, turned(Switch, after.On))
	}
	if before.ReadOnly != after.ReadOnly {
		hold := turned(ReadOnlyHold, after.ReadOnly)
		hold.Wider = !after.ReadOnly
		changes = append(changes, hold)
	}
	for _, url := range keysOfBoth(before.Spaces, after.Spaces) {
		changes = append(changes, spaceChanges(url, before, after)...)
	}
	changes = append(changes, namesTurned(UploadFolder, true, after.Folders, before.Folders)...)
	changes = append(changes, namesTurned(UploadFolder, false, before.Folders, after.Folders)...)
	changes = append(changes, namesTurned(ToolInUse, true, before.ToolsOff, after.ToolsOff)...)
	return append(changes, namesTurned(ToolInUse, false, after.ToolsOff, before.ToolsOff)...)
}

// namesTurned has a change for each name that is in one list and not in the other.
func namesTurned(subject Subject, on bool, in, notIn []string) (changes []AccessChange) {
	for _, name := range in {
		if !slices.Contains(notIn, name) {
			changed := turned(subject, on)
			changed.Name = clip(name)
			changes = append(changes, changed)
		}
	}
	return changes
}

func spaceChanges(url string, before, after access) (changes []AccessChange) {
	was, existed := before.Spaces[url]
	now, exists := after.Spaces[url]
	if existed != exists {
		inUse := turned(SpaceInUse, exists)
		// Connecting a space takes its key, so it is never a client's own doing.
		inUse.Space, inUse.Wider = url, false
		changes = append(changes, inUse)
		was = settings.Access{Level: settings.Read}
	}
	if !exists {
		return changes
	}
	level := func(subject Subject, id int64) AccessChange {
		from, to := was.For(id), now.For(id)
		return AccessChange{Subject: subject, Space: url, ProjectID: id, From: from.String(), To: to.String(), Wider: to > from}
	}
	if was.Level != now.Level {
		changes = append(changes, level(SpaceLevel, 0))
	}
	for _, id := range keysOfBoth(was.Projects, now.Projects) {
		if was.For(id) != now.For(id) {
			changes = append(changes, level(ProjectLevel, id))
		}
	}
	return changes
}

func keysOfBoth[K string | int64, V any](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
